#pragma once

// A job cannot grow. So under dynamic allocation, a driver in cluster mode has a job to itself, and
// asks for others. Its processes may be killed before they can give those back, so all of them have
// one name, by which the driver's batch script cancels them when it ends. If its node dies, a guard
// in any one of them does.

#include <string>

#include "cluster/process.hpp"

namespace hibana::detail::slurm {

/// What a batch job that holds only the driver runs, if `step` runs the driver.
Words alone_in_its_job(const Words& step);
/// Whether this process is such a driver.
bool is_alone_in_its_job();

/// The flags for another job of such a driver.
Words tied_to_driver(const Words& flags);
/// This process's environment for `salloc`, with each `SBATCH_*` as its `SALLOC_*` if that is
/// unset.
Words with_batch_defaults(Words environment);
/// The command that runs a guard in that job.
Words guard_in(const std::string& job);

}  // namespace hibana::detail::slurm
