#include "executor/executor.hpp"

#include <utility>

#include "executor/step_task.hpp"
#include "executor/stopwatch.hpp"
#include "loop/loop_task.hpp"

namespace hibana::detail {

Executor::Executor(ExecutorConfig config, Transport* transport, std::function<void(Report)> report)
    : site_{.config = std::move(config), .transport = transport, .report = std::move(report)},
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
  StepTask root(site_, stage, stage.root, task.partition, report.kept);
  try {
    auto blocks = std::get<Produce>(root.step().compute)(root);
    if (stage.action) {
      report.result = std::move(blocks.front());
    } else {
      root.keep(std::move(blocks));
    }
  } catch (...) {
    report.failure = Failure::current(root.step().name, task.partition);
  }
  report.seconds = watch.seconds();
  site_.report(std::move(report));
}

}  // namespace hibana::detail
