// Each line is a `--conf KEY=VALUE`. No master is started.

#include "hibana/settings.hpp"

#include <ranges>

#include "driver/master.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

void run(std::string_view input) {
  Settings all;
  Uses use;
  for (const auto line : input | std::views::split('\n')) {
    if (!line.empty()) use([&] { all.set(std::string_view(line)); });
  }
  expect(all.partitions >= 0 && all.task_attempts >= 0 && all.task_attempts <= 1000);
  expect(all.checkpoint_interval >= 0 && all.heartbeat_timeout >= 0.1);
  const detail::Master master = detail::master_of(all);
  expect(master.cores > 0 && master.attempts > 0 && (master.processes > 0) == (master.memory > 0));
  use.finish();
}

}  // namespace

const Target settings{"settings", run};

}  // namespace hibana::fuzz
