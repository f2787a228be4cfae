#pragma once

#include <memory>

#include "submit/driver_site.hpp"

namespace hibana::detail::kubernetes {

std::unique_ptr<DriverSite> make_job_site();

}  // namespace hibana::detail::kubernetes
