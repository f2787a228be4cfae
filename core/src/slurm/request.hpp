#pragma once

// An application is one Slurm job, so its executors get their resources all at once. The job has a
// task for each executor, and each executor is a step. Dynamic allocation is the exception.

#include <optional>
#include <string>

#include "cluster/capacity.hpp"
#include "cluster/process.hpp"
#include "driver/master.hpp"

namespace hibana::detail::slurm {

/// The nodes of the partition that the settings choose. It asks Slurm.
Hosts partition_of(const Settings& settings);
/// Each of `lines` has a node, its cores, its megabytes and a partition. `chosen` is a partition,
/// several joined by commas, or empty for the default one.
Hosts nodes_in(const Words& lines, const std::string& chosen);

/// The flags with which `salloc` or `sbatch` asks for the executors, and for a driver on the first
/// node if one is given. Throws `InputError` if the partition could never hold them.
Words job_flags(const Settings& settings, const Hosts& nodes, const Master& master,
                std::optional<Share> driver = {});
/// For a job with no executor.
Words driver_job_flags(const Settings& settings, const Hosts& nodes, Share driver);
/// Throws `InputError` unless the nodes could hold the executors while they hold the driver.
void require_room_beside(Share driver, Hosts nodes, const Master& master);

/// `srun` with its flags, for a step of one process.
Words step_command(Share share);

/// Set for a driver whose step leaves its executors their room, as in cluster mode.
inline constexpr const char* fitted_step_variable = "HIBANA_FITTED_STEP";

/// The job that this process runs in, if that is to hold its executors.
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
