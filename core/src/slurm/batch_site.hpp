#pragma once

#include <memory>

#include "submit/driver_site.hpp"

namespace hibana::detail::slurm {

/// Runs a driver on the first node of a batch job that also has room for its executors. So the job
/// ends when the driver does, or its node.
std::unique_ptr<DriverSite> make_batch_site();

}  // namespace hibana::detail::slurm
