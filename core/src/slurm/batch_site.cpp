#include "slurm/batch_site.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "hibana/errors.hpp"
#include "slurm/commands.hpp"
#include "slurm/driver_job.hpp"
#include "slurm/request.hpp"

namespace hibana::detail::slurm {
namespace {

// A job that survives the loss of a node survives that of its first node too, and would stay until
// its time limit with no driver. So its nodes take turns to ask whether it still has that one. They
// get none of the user's defaults for `squeue`, which could hide a job that is well.
constexpr std::string_view with_guards = R"sh(
guard='
sleep $((5 * SLURM_PROCID))
while ! job=$(squeue --all --noheader --jobs="$SLURM_JOB_ID" --nodelist="$0") || [ -n "$job" ]
do
  sleep $((15 * SLURM_NTASKS))
done
scancel "$SLURM_JOB_ID"'
nodes=$SLURM_JOB_NUM_NODES
if [ "$nodes" -gt 1 ]; then
  srun --job-name=hibana-guard --overlap --no-kill --nodes="$nodes" --ntasks="$nodes" \
    --distribution=cyclic --cpus-per-task=1 --mem=0 --mpi=none --export=PATH,LD_LIBRARY_PATH \
    /bin/sh -c "$guard" "$SLURMD_NODENAME" </dev/null >/dev/null 2>&1 &
fi
exec "$@"
)sh";

/// In the name of an output file, `%` begins a pattern unless there is a backslash, which escapes.
std::string as_pattern(const std::string& path) {
  const char special = path.contains('\\') ? '\\' : '%';
  std::string pattern;
  for (const char letter : path) pattern.append(letter == special ? 2 : 1, letter);
  return pattern;
}

Words list_jobs() { return ask({"squeue", "--all", "--me", "--noheader", "-o%i %T %o"}); }

std::string name_of_cluster() {
  for (const std::string& line : ask({"scontrol", "show", "config"})) {
    if (line.starts_with("ClusterName ")) return line.substr(line.rfind(' ') + 1);
  }
  return {};
}

/// Two clusters may share a home. A record of 0.4.0 names none.
bool is_of(const std::string& cluster, const ApplicationRecord& record) {
  return !record.has("cluster") || record.get("cluster") == cluster;
}

/// Slurm uses ids again, so a job is the record's only if its script is. That is spelt as it was
/// for `sbatch`, since this process may reach the record through other links.
ApplicationState state_among(const Words& jobs, const ApplicationRecord& record) {
  const std::string start = record.get("handle") + ' ';
  const std::string script = record.get("script");
  for (const std::string& job : jobs) {
    if (!job.starts_with(start) || !job.contains(script)) continue;
    if (job.starts_with(start + "PENDING ")) return ApplicationState::queued;
    if (!job.starts_with(start + "COMPLETING ")) return ApplicationState::running;
  }
  return ApplicationState::lost;
}

class BatchSite final : public DriverSite {
  // The driver is a step, so that no executor is given its cores and memory.
  std::string start(const ApplicationRecord& record, const Terms& terms,
                    const Execution& driver) override {
    record.put("script", record.path("run"));
    record.put("cluster", name_of_cluster());
    const Settings& settings = terms.settings;
    const Hosts nodes = partition_of(settings);
    Words words{"sbatch"};
    words.append_range(settings.dynamic_allocation
                           ? driver_job_flags(settings, nodes, terms.driver)
                           : job_flags(settings, nodes, master_of(settings), terms.driver));
    words.append_range(Words{"--parsable", "--no-requeue", "--export=ALL", "--open-mode=append",
                             "--output=" + as_pattern(record.path("stdout")),
                             "--error=" + as_pattern(record.path("stderr")), record.path("run"),
                             record.path()});
    Words step = step_command(terms.driver);
    step.append_range(Words{"--relative=0", "--job-name=hibana-driver"});
    step.append_range(driver.words);
    if (settings.dynamic_allocation) step = alone_in_its_job(step);
    words.append_range(shell_script(with_guards, step));
    Words environment = outside_any_job(driver.environment);
    std::erase_if(environment, [](std::string_view one) { return one.starts_with("SCANCEL_"); });
    set_variable(environment, fitted_step_variable, "1");
    const Captured answer = capture({.words = words, .environment = environment});
    if (answer.status != 0) throw InputError("Slurm refused the job: " + answer.errors);
    return answer.output.substr(0, answer.output.find_first_of(";\n"));
  }

  ApplicationState state_of(const ApplicationRecord& record) override {
    try {
      if (!std::exchange(asked_, true)) {
        cluster_ = name_of_cluster();
        jobs_ = list_jobs();
      }
    } catch (const Error&) {
      // It is not asked again, since it takes many seconds to give no answer.
    }
    if (!jobs_ || !is_of(cluster_, record)) return ApplicationState::unknown;
    return state_among(*jobs_, record);
  }

  void stop(const ApplicationRecord& record) override {
    if (!is_of(name_of_cluster(), record)) {
      throw InputError(fmt::format("{} was submitted to the Slurm cluster {}; kill it there",
                                   record.id(), record.get("cluster")));
    }
    if (state_among(list_jobs(), record) != ApplicationState::lost) {
      ask({"scancel", record.get("handle")});
    }
  }

  bool asked_ = false;
  std::string cluster_;
  std::optional<Words> jobs_;
};

}  // namespace

std::unique_ptr<DriverSite> make_batch_site() { return std::make_unique<BatchSite>(); }

}  // namespace hibana::detail::slurm
