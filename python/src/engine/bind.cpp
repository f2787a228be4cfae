#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <functional>

#include "bindings.hpp"
#include "engine/application_state.hpp"
#include "engine/bindings.hpp"
#include "engine/errors.hpp"
#include "hibana/context.hpp"
#include "hibana/executor_command.hpp"
#include "hibana/faults.hpp"
#include "hibana/page_switch.hpp"
#include "hibana/properties.hpp"
#include "hibana/resource_manager.hpp"
#include "hibana/serving.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

void start(Application* self, const std::vector<std::pair<std::string, std::string>>& entries,
           std::vector<std::string> executor_command, std::vector<std::string> worker_command,
           const std::vector<nb::bytes>& worker_environment) {
  WorkerCommand workers{.words = std::move(worker_command)};
  for (const nb::bytes& variable : worker_environment)
    workers.environment.emplace_back(variable.c_str());
  const nb::gil_scoped_release released;
  Settings settings;
  for (const auto& [key, value] : entries) settings.set(key, value);
  set_executor_command(std::move(executor_command));
  new (self)
      Application(std::make_unique<Application::State>(std::move(settings), std::move(workers)));
}

template <int (Context::*Count)() const>
int ask(Application& self) {
  return self.run([](const Context& context) { return (context.*Count)(); });
}

void kill_executor(Application& self, int executor, std::optional<int> task,
                   std::optional<std::int64_t> step) {
  self.run([&](Context& context) {
    if (task) return kill_executor_at_task(context, executor, *task);
    if (step) return kill_executor_at_step(context, executor, *step);
    context.kill_executor(executor);
  });
}

std::string page_address(Application& self) {
  return self.run([](const Context& context) { return context.page_address(); });
}

nb::str page_directions(Application& self) {
  return nb::str(readable(self.run([](const Context& context) {
    const auto page = live_page(context);
    return page ? page->directions() : "";
  })));
}

void switch_live_page(Application& self, bool on) {
  self.run([on](const Context& context) {
    if (const auto page = live_page(context)) switch_page(*page, on);
  });
}

/// Returns what keeps the page up, if that is to outlast the run, and else None.
nb::object stop(Application& self, const nb::bytes& error) {
  using Kept = std::shared_ptr<ServedPage>;
  Application::State& state = self.state();
  if (state.forked()) return nb::none();
  std::string text(error.c_str(), error.size());
  Kept kept;
  {
    const nb::gil_scoped_release released;
    if (const std::scoped_lock lock(state.mutex); state.context) {
      if (!text.empty()) note_failure(*state.context, std::move(text));
      kept = page_to_keep(*state.context);
    }
    state.stop();
  }
  state.news->deliver();  // The event log may have had something to say as it closed.
  if (!kept) return nb::none();
  return nb::capsule(new Kept(kept), [](void* held) noexcept { delete static_cast<Kept*>(held); });
}

void serve_executor(std::vector<std::string> worker_command) {
  set_worker_words(std::move(worker_command));
  std::string flag(executor_flag);
  std::array arguments{program_invocation_name, flag.data()};
  serve_if_executor(arguments.size(), arguments.data());
}

}  // namespace

void bind_engine(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::set_leak_warnings(false);  // A script may end with its datasets still in variables.
  translate_errors();
  nb::class_<Application>(module, "Application")
      .def("__init__", start, "settings"_a, "executor_command"_a, "worker_command"_a,
           "worker_environment"_a)
      .def_prop_ro("executors", ask<&Context::executors>)
      .def_prop_ro("cores", ask<&Context::cores>)
      .def_prop_ro("default_partitions", ask<&Context::default_partitions>)
      .def_prop_ro("shared_folder", [](Application& self) { return self.run(shared_folder); })
      .def_prop_ro(
          "executor_numbers",
          [](Application& self) { return self.run(std::mem_fn(&Context::executor_numbers)); })
      .def("kill_executor", kill_executor, "executor"_a, "task"_a, "step"_a)
      .def(
          "cancel", [](Application& self, unsigned long thread) { self.state().cancel(thread); },
          "thread"_a = 0, Released())
      .def_prop_ro("page_address", page_address)
      .def("page_directions", page_directions)
      .def("switch_page", switch_live_page, "on"_a)
      .def("stop", stop, "error"_a);
  module.def("serve_executor", serve_executor, "worker_command"_a, Released());
  module.def("as_setting", as_setting, "property"_a);
  module.def("submitted_properties", submitted_properties);
  module.attr("VERSION") = HIBANA_VERSION;
  bind_datasets(module);
  bind_channel(module);
  bind_events(module);
  bind_folders(module);
}

}  // namespace hibana::python
