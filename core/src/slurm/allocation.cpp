#include "slurm/allocation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <utility>

#include "hibana/resource_manager.hpp"
#include "slurm/commands.hpp"
#include "slurm/driver_job.hpp"

namespace hibana::detail::slurm {
namespace {

// `salloc` holds the job for as long as its command runs, and the command reads the keeper's input
// to its end. Until the job is granted, a guard reads it instead, and withdraws the request with a
// signal to the keeper's process group, which holds nothing else.
constexpr std::string_view keeper = R"sh(
trap '' PIPE
exec 3<&0
{ read -r _; kill -TERM 0; } <&3 >/dev/null 2>&1 &
salloc "$@" sh -c 'kill "$0"; echo "granted=$SLURM_JOB_ID"; read -r _; exit 0' "$!"
exit
)sh";

/// The rest of the line after `mark`, once all of that has come. Else it is empty.
std::string after(std::string_view mark, const std::string& text) {
  const auto found = text.find(mark);
  const auto end = text.find('\n', found);
  return end == text.npos ? "" : text.substr(0, end).substr(found + mark.size());
}

/// Adds what comes within the time. False at the end of the input.
bool read_more(const Descriptor& input, int milliseconds, std::string& text) {
  pollfd wanted{.fd = input.get(), .events = POLLIN};
  if (poll(&wanted, 1, milliseconds) <= 0) return true;
  std::array<char, 4096> buffer{};
  const auto size = TEMP_FAILURE_RETRY(read(input.get(), buffer.data(), buffer.size()));
  if (size > 0) text.append(buffer.data(), size);
  return size > 0;
}

}  // namespace

Allocation::Allocation(const Words& flags) {
  std::array ends{-1, -1};
  std::ignore = pipe2(ends.data(), O_CLOEXEC);
  output_.emplace(ends[0], "a pipe");
  const Descriptor theirs(ends[1], "a pipe");
  const Words all = is_alone_in_its_job() ? tied_to_driver(flags) : flags;
  Words environment = outside_any_job(current_environment());
  if (is_alone_in_its_job()) environment = with_batch_defaults(std::move(environment));
  keeper_.emplace(Execution{.words = shell_script(keeper, all),
                            .environment = std::move(environment),
                            .output = theirs.get(),
                            .errors = theirs.get()});
}

bool Allocation::granted(int milliseconds, FunctionRef<void(std::string)> notify) {
  const bool more = read_more(*output_, milliseconds, said_);
  id_ = after("granted=", said_);
  if (!id_.empty() && !guard_ && is_alone_in_its_job()) {
    guard_.emplace(Execution{.words = guard_in(id_),
                             .environment = outside_any_job(current_environment()),
                             .output = no_stream,
                             .errors = no_stream});
  }
  if (!id_.empty()) return true;
  const std::string queued = after("Pending job allocation ", said_);
  if (!more && queued.empty()) throw InputError("Slurm refused the job: " + on_one_line(said_));
  if (!more) {
    throw JobError(fmt::format("Slurm job {} did not start: {}", queued, on_one_line(said_)));
  }
  if (!queued.empty() && waited_.seconds() > 1 && !std::exchange(told_, true)) {
    notify(fmt::format("waiting for Slurm to start job {0}; `squeue -j {0}` says why", queued));
  }
  return false;
}

void Allocation::wait(FunctionRef<void(std::string)> notify) {
  while (!granted(100, notify)) QueueWatch::check();
}

void Allocation::give_back() {
  keeper_->dismiss();
  if (guard_) guard_->kill();
}

}  // namespace hibana::detail::slurm
