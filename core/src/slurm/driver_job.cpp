#include "slurm/driver_job.hpp"

#include <algorithm>
#include <array>

namespace hibana::detail::slurm {
namespace {

// Slurm's SIGKILL may come before the driver has ended, so its SIGTERM is answered at once.
constexpr std::string_view batch_script = R"sh(
export HIBANA_DRIVER_JOB="$SLURM_JOB_ID"
sweep() { scancel --quiet --user="$(id -u)" --name="hibana-for-$SLURM_JOB_ID"; }
trap 'interrupted=1; sweep' INT TERM HUP
"$@" &
driver=$!
while interrupted=; wait "$driver"; status=$?; [ -n "$interrupted" ]; do :; done
sweep
exit "$status"
)sh";

// However many guards there are, together they ask less than once a second.
constexpr std::string_view guard = R"sh(
while ! jobs=$(squeue --all --me --noheader --format=%A) || echo "$jobs" | grep -qx "$1"
do
  sleep $((5 + $(echo "$jobs" | wc -l)))
done
trap '' TERM
scancel --quiet --user="$(id -u)" --name="hibana-for-$1"
)sh";

std::string drivers_job() { return variable("HIBANA_DRIVER_JOB"); }

}  // namespace

Words alone_in_its_job(const Words& step) { return shell_script(batch_script, step); }

bool is_alone_in_its_job() {
  return !drivers_job().empty() && drivers_job() == variable("SLURM_JOB_ID");
}

// `salloc` does not heed `SBATCH_ACCOUNT`, from which the driver's job may have had its account.
Words tied_to_driver(const Words& flags) {
  const std::string account = variable("SLURM_JOB_ACCOUNT");
  Words all = account.empty() ? Words() : Words{"--account=" + account};
  all.append_range(flags);
  all.push_back("--job-name=hibana-for-" + drivers_job());
  return all;
}

Words with_batch_defaults(Words environment) {
  constexpr std::string_view prefix = "SBATCH_";
  // These are about the command, and not about the job.
  constexpr std::array<std::string_view, 3> own{"WAIT", "DEBUG", "CLUSTERS"};
  for (const std::string& entry : Words(environment)) {
    const auto equals = entry.find('=');
    if (!entry.starts_with(prefix) || equals == entry.npos) continue;
    const std::string option = entry.substr(0, equals).substr(prefix.size());
    const std::string name = "SALLOC_" + option;
    if (std::ranges::contains(own, option) || !variable(name.c_str()).empty()) continue;
    set_variable(environment, name, entry.substr(equals + 1));
  }
  return environment;
}

// It gets none of the user's defaults for `squeue`, which could hide a job that is well.
Words guard_in(const std::string& job) {
  Words words{"srun", "--jobid=" + job, "--job-name=hibana-guard", "--export=PATH,LD_LIBRARY_PATH"};
  words.append_range(
      Words{"--overlap", "--nodes=1", "--ntasks=1", "--cpus-per-task=1", "--mem=0", "--mpi=none"});
  words.append_range(shell_script(guard, {drivers_job()}));
  return words;
}

}  // namespace hibana::detail::slurm
