#pragma once

#include <memory>

#include "submit/driver_site.hpp"

namespace hibana::detail::slurm {

/// Runs a driver on the first node of a batch job, which ends when the driver does, or its node. It
/// also has room for the executors, unless they come and go.
std::unique_ptr<DriverSite> make_batch_site();

}  // namespace hibana::detail::slurm
