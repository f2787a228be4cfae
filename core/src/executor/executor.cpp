#include "executor/executor.hpp"

#include <utility>

#include "executor/step_task.hpp"
#include "executor/stopwatch.hpp"
#include "loop/loop_task.hpp"

namespace hibana::detail {

Executor::Executor(ExecutorConfig config, Transport* transport, std::function<void(Report)> report)
    : site_(std::move(config), transport, std::move(report)),
      threads_(site_.config.cores, site_.config.poll(200)) {}

void Executor::obey(const Order& order) {
  if (const auto* abort = std::get_if<AbortLoop>(&order)) {
    post_office_.close(abort->stage);
  } else if (const auto* release = std::get_if<ReleaseBlocks>(&order)) {
    site_.blocks.release(release->node);
  } else if (const auto& task = std::get<RunTask>(order); task.stage->placement.empty()) {
    threads_.submit([this, task] { run(task); });
  } else {
    const auto loop = std::make_shared<LoopTask>(site_, post_office_, task.stage);
    for (int worker = 0; worker < loop->workers(); ++worker) {
      threads_.submit([loop, worker] { loop->work(worker); });
    }
  }
}

void Executor::run(const RunTask& task) {
  const Stopwatch watch;
  const Stage& stage = *task.stage;
  TaskReport report{.stage = stage.id, .partition = task.partition};
  const std::atomic<bool> cancelled = false;
  TaskRun run{site_, stage, cancelled};
  StepTask root(run, stage.root, task.partition);
  try {
    report.result = root.produce();
  } catch (...) {
    report.failure = Failure::current(root.step().name, task.partition);
  }
  report.kept = std::move(run.kept);
  report.seconds = watch.seconds();
  site_.report(std::move(report));
}

}  // namespace hibana::detail
