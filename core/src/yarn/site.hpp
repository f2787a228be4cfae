#pragma once

#include <memory>

#include "submit/driver_site.hpp"

namespace hibana::detail::yarn {

/// Runs each driver in the container of its application master.
std::unique_ptr<DriverSite> make_site();

}  // namespace hibana::detail::yarn
