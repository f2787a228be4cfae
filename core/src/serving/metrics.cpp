#include "serving/metrics.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "io/utf8.hpp"

namespace hibana::detail {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  while (!value.empty()) {
    const Character next = take_character(value);
    if (next.code == '\\' || next.code == '"' || next.code == '\n') text += '\\';
    text += next.code == '\n' ? "n" : next.invalid() || next.control() ? "\uFFFD" : next.bytes;
  }
  return text + '"';
}

class Exposition {
 public:
  /// A name that ends in `_total` is a counter's, and any other a gauge's.
  Exposition& family(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP hibana_{0} {1}\n# TYPE hibana_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    return *this;
  }

  Exposition& sample(auto value, const std::string& labels = {}) {
    text_ += fmt::format("hibana_{}{} {}\n", name_, labels.empty() ? "" : '{' + labels + '}',
                         spelling_of(value));
    return *this;
  }

  std::string take() { return std::move(text_); }

 private:
  static std::string spelling_of(std::integral auto value) { return std::to_string(value); }
  static std::string spelling_of(double value) {
    if (std::isfinite(value)) return fmt::to_string(value);
    return std::isnan(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  }

  std::string text_;
  std::string_view name_;
};

std::string outcome(std::string_view word) { return label("outcome", word); }

void add_application(Exposition& out, const RunTotals& run) {
  out.family("application_info", "The application's name, and Hibana's version.")
      .sample(1, label("name", run.name) + ',' + label("version", run.version));
  out.family("application_state", "1 for the state that the application is in.");
  using enum RunState;
  for (const RunState state : {running, finished, failed, crashed}) {
    out.sample(state == run.state ? 1 : 0, label("state", name_of(state)));
  }
  out.family("application_start_time_seconds", "When it started, since 1970.").sample(run.time);
  out.family("notices_total", "Notices to the user.").sample(run.notices);
}

void add_work(Exposition& out, const RunTotals& run) {
  out.family("jobs_running", "Jobs under way.")
      .sample(run.jobs_started - run.jobs_succeeded - run.jobs_failed);
  out.family("jobs_total", "Jobs that have ended.")
      .sample(run.jobs_succeeded, outcome("succeeded"))
      .sample(run.jobs_failed, outcome("failed"));
  out.family("stages_running", "Stages under way.").sample(run.stages_started - run.stages_ended);
  out.family("stages_total", "Stages that have ended.").sample(run.stages_ended);
  const TaskTotals& tasks = run.tasks;
  out.family("tasks_running", "Tasks that executors have in hand.").sample(tasks.running);
  out.family("tasks_total", "Attempts at tasks that have ended.")
      .sample(tasks.succeeded, outcome("succeeded"))
      .sample(tasks.failed, outcome("failed"));
  out.family("task_seconds_total", "The time of those attempts.").sample(tasks.seconds);
  out.family("task_waiting_seconds_total", "The part of it that loops waited for messages.")
      .sample(tasks.waiting);
  out.family("recomputed_partitions_total", "Partitions that were lost and stored again.")
      .sample(tasks.recomputed);
  out.family("loop_steps_total", "Supersteps and iterations.").sample(run.loop_steps);
  out.family("checkpoints_total", "Checkpoints of loops.").sample(run.checkpoints);
  out.family("input_bytes_total", "Read from files.").sample(tasks.bytes.input);
  out.family("shuffle_read_bytes_total", "Read from shuffles.").sample(tasks.bytes.shuffle_read);
  out.family("shuffle_written_bytes_total", "Written to shuffles.")
      .sample(tasks.bytes.shuffle_written);
  out.family("loop_sent_bytes_total", "Sent between executors by loops.").sample(tasks.bytes.sent);
  out.family("spilled_bytes_total", "Spilled to disk.").sample(run.spilled);
}

void add_executors(Exposition& out, const RunTotals& run) {
  out.family("executors", "Executors that have joined and not gone.")
      .sample(run.executors_joined - run.executors_lost - run.executors_released);
  out.family("executors_gone_total", "Executors that were lost, or let go when idle.")
      .sample(run.executors_lost, outcome("lost"))
      .sample(run.executors_released, outcome("released"));
  const auto for_each = [&](std::string_view name, std::string_view help, auto value_of) {
    out.family(name, help);
    for (const ExecutorTotals& one : run.executors) {
      if (!one.alive) continue;
      out.sample(value_of(one), label("executor", std::to_string(one.joined.executor)) + ',' +
                                    label("host", one.joined.host));
    }
  };
  for_each("executor_cores", "Its cores.", [](auto& one) { return one.joined.cores; });
  for_each("executor_tasks_running", "Tasks that it has in hand.",
           [](auto& one) { return one.tasks.running; });
  for_each("executor_task_seconds_total", "The time of its tasks that have ended.",
           [](auto& one) { return one.tasks.seconds; });
  for_each("executor_memory_budget_bytes", "The memory that it may use.",
           [](auto& one) { return one.joined.memory; });
  for_each("executor_memory_used_bytes", "What counts against that budget.",
           [](auto& one) { return one.memory.counted; });
  for_each("executor_memory_resident_bytes", "The memory of its whole process.",
           [](auto& one) { return one.memory.resident; });
}

}  // namespace

std::string metrics_of(const RunTotals& run) {
  Exposition out;
  add_application(out, run);
  add_work(out, run);
  add_executors(out, run);
  return out.take();
}

}  // namespace hibana::detail
