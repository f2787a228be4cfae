#pragma once

#include <memory>

#include "submit/driver_site.hpp"

namespace hibana::detail::standalone {

std::unique_ptr<DriverSite> make_site();

}  // namespace hibana::detail::standalone
