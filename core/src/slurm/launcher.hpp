#pragma once

#include <memory>
#include <string>

#include "cluster/launcher.hpp"
#include "driver/master.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::detail::slurm {

/// Runs executors in the job that this process is in, or else in a new one, for which it waits.
/// `staging` is a private folder that all nodes share.
std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify);

/// Runs each executor in a new job, which Slurm gets back when that executor leaves.
std::unique_ptr<Launcher> make_job_launcher(const Settings& settings, Master master,
                                            const std::string& staging,
                                            FunctionRef<void(std::string)> notify);

}  // namespace hibana::detail::slurm
