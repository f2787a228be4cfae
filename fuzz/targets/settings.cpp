// An input that starts with a comment is a `spark-defaults.conf`. In any other, each line is a
// `--conf KEY=VALUE`. No master is started.

#include "hibana/settings.hpp"

#include <ranges>

#include "bundle.hpp"
#include "driver/master.hpp"
#include "submit/terms.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

class Unheard final : public ApplicationWatcher {
  void notice(std::string_view /*text*/) override {}
  void output(std::string_view /*bytes*/) override {}
  void errors(std::string_view /*bytes*/) override {}
};

/// What the program is handed must come to the sizes that `submit` checks.
Settings read_defaults(std::string_view input) {
  const std::string name = "spark-defaults.conf";
  const std::string path = lay_out({{name, std::string(input)}}) + name;
  Unheard watcher;
  const auto terms = detail::terms_of({.program = "job.py", .properties_file = path}, watcher);
  Settings handed;
  for (const Property& property : terms.properties) {
    if (const auto setting = as_setting(property)) handed.set(setting->first, setting->second);
  }
  expect(handed.master == terms.settings.master);
  expect(handed.executors == terms.settings.executors);
  expect(handed.executor_cores == terms.settings.executor_cores);
  expect(handed.executor_memory == terms.settings.executor_memory);
  return handed;
}

void run(std::string_view input) {
  Settings all;
  Uses use;
  if (input.starts_with('#')) {
    all = read_defaults(input);
  } else {
    for (const auto line : input | std::views::split('\n')) {
      if (!line.empty()) use([&] { all.set(std::string_view(line)); });
    }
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
