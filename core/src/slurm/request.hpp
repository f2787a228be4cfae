#pragma once

// An application is one Slurm job, so its executors get their resources all at once. The job has a
// task for each executor, and each executor is a step.

#include <optional>
#include <string>

#include "cluster/capacity.hpp"
#include "cluster/process.hpp"
#include "driver/master.hpp"

namespace hibana::detail::slurm {

/// The flags with which `salloc` or `sbatch` asks for the executors, and for a driver on the first
/// node if one is given. Throws `InputError` if the partition could never hold them.
Words job_flags(const Settings& settings, const Master& master, std::optional<Share> driver = {});

/// `srun` with its flags, for a step of one process.
Words step_command(Share share);

/// Set for a driver whose step leaves its executors their room, as in cluster mode.
inline constexpr const char* fitted_step_variable = "HIBANA_FITTED_STEP";

/// The job that this process runs in.
struct EnclosingJob {
  std::string id;
  Hosts nodes;

  /// Throws `InputError` if the job cannot hold the executors.
  void require_room(const Master& master) const;
};

std::optional<EnclosingJob> enclosing_job();

/// Inside a job, sizes that the settings leave open are those that fill it.
Settings filling_any_enclosing_job(Settings settings);

}  // namespace hibana::detail::slurm
