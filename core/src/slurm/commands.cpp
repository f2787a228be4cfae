#include "slurm/commands.hpp"

#include <fmt/format.h>

#include <ranges>

#include "hibana/errors.hpp"

namespace hibana::detail::slurm {

Words outside_any_job(Words environment) {
  std::erase_if(environment, [](std::string_view entry) {
    const bool finds_cluster = entry.starts_with("SLURM_CONF") || entry.starts_with("SLURM_JWT=") ||
                               entry.starts_with("SLURM_WORKING_CLUSTER=");
    return entry.starts_with("SLURM_") && !finds_cluster;
  });
  return environment;
}

Words ask(const Words& words) {
  Execution command{.words = words, .environment = outside_any_job(current_environment())};
  // A user's defaults for these would filter what they act on.
  std::erase_if(command.environment, [](std::string_view entry) {
    return entry.starts_with("SINFO_") || entry.starts_with("SQUEUE_") ||
           entry.starts_with("SCANCEL_");
  });
  Captured answer;
  try {
    answer = capture(std::move(command));
  } catch (const JobError& error) {
    throw InputError(fmt::format("Slurm's commands must be on the PATH: {}", error.what()));
  }
  if (answer.status != 0) throw JobError("Slurm does not answer: " + answer.errors);
  auto lines = answer.output | std::views::split('\n') | std::ranges::to<Words>();
  std::erase(lines, "");
  return lines;
}

}  // namespace hibana::detail::slurm
