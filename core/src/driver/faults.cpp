// Losing executors on purpose. The executor kills itself, so it works alike on every master, and
// the driver learns of it as of any other death.

#include "hibana/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/driver.hpp"
#include "hibana/context.hpp"

namespace hibana {
namespace {

detail::Driver& driver_of_processes(const Context& context) {
  if (context.is_local()) {
    throw InputError(
        "on threads there is no executor process to kill; "
        "use a master such as local-cluster[2,1,1024]");
  }
  return *context.driver();
}

}  // namespace

std::vector<detail::ExecutorId> detail::Driver::executor_numbers() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.joined();
}

void detail::Driver::kill(ExecutorId executor, std::optional<int> task,
                          std::optional<std::int64_t> step) {
  std::unique_lock lock(mutex_);
  const auto gone = [&] { return !std::ranges::contains(scheduler_.joined(), executor); };
  if (gone()) {
    const auto others = scheduler_.joined();
    throw InputError(fmt::format("there is no executor {}; those that are running are [{}]",
                                 executor, fmt::join(others, ", ")));
  }
  execute(scheduler_.executor_doomed(executor, task, step));
  if (!task && !step) changed_.wait(lock, gone);
}

std::vector<int> Context::executor_numbers() const { return driver_->executor_numbers(); }

void Context::kill_executor(int executor) { driver_of_processes(*this).kill(executor, {}, {}); }

void kill_executor_at_task(Context& context, int executor, int task) {
  if (task < 1) throw InputError(fmt::format("tasks are counted from 1, so none is {}", task));
  driver_of_processes(context).kill(executor, task, {});
}

void kill_executor_at_step(Context& context, int executor, std::int64_t step) {
  if (step < 0) throw InputError(fmt::format("steps are counted from 0, so none is {}", step));
  driver_of_processes(context).kill(executor, {}, step);
}

}  // namespace hibana
