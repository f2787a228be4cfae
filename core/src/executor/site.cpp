#include "executor/site.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>

namespace hibana::detail {

void die() {
  kill(getpid(), SIGKILL);
  _exit(128 + SIGKILL);  // A container's first process is deaf to its own signals.
}

Site::Site(ExecutorConfig settings, Transport* to_others, std::function<void(Report)> to_driver)
    : config(std::move(settings)),
      transport(to_others),
      limits(limits_for(config.memory, config.cores, config.result_limit)),
      budget(std::make_shared<Budget>(config.memory, config.spill_folder)),
      blocks(config.id, budget),
      to_driver_(std::move(to_driver)) {}

void Site::report(Report news) {
  const std::scoped_lock in_order(reporting_);
  if (auto* task = std::get_if<TaskReport>(&news)) {
    --unreported;
    task->evicted.append_range(blocks.take_evicted());
    if (transport != nullptr) task->network += transport->take_use();
    task->bytes.sent = task->network.frame_bytes;  // A loop has its executor to itself.
    const std::scoped_lock lock(mutex_);
    task->tallies = std::exchange(tallies_, {});
  }
  to_driver_(std::move(news));
}

void Site::add_tally(Tally tally) {
  const std::scoped_lock lock(mutex_);
  tallies_.push_back(std::move(tally));
}

}  // namespace hibana::detail
