#include "executor/plain_task.hpp"

#include "executor/step_task.hpp"
#include "hibana/stopwatch.hpp"
#include "plan/stage_name.hpp"

namespace hibana::detail {

bool PlainTask::advance() {
  const Stopwatch watch;
  TaskReport report{.task = order_.task, .partition = order_.partition};
  TaskRun run{site_, *order_.stage, *cancelled_, {site_, *order_.stage, order_.partition}};
  try {
    const InputMeter::Scope metered(run.meter);
    Yield result = StepTask(run, run.stage.root, order_.partition).produce();
    if (site_.transport != nullptr) send_pages_ahead(result);
    report.result = std::move(result);
  } catch (...) {
    report.failure = Failure::current(name_of(run.stage), order_.partition);
  }
  report.kept = std::move(run.kept);
  report.bytes = run.meter.bytes;
  report.seconds = watch.seconds();
  order_.stage.reset();  // What only the stage keeps must not outlive the job.
  site_.report(std::move(report));
  return false;
}

// A result may lie on disk and be larger than the memory here, so only its last page goes with the
// report.
void PlainTask::send_pages_ahead(Yield& result) {
  auto& pages = result.pages;
  if (pages.size() < 2) return;
  for (std::size_t i = 0; i + 1 < pages.size(); ++i) {
    if (*cancelled_) throw Aborted{};
    site_.report(ResultPage{order_.task, i, result.bytes, std::move(pages[i])});
  }
  pages.erase(pages.begin(), pages.end() - 1);
}

}  // namespace hibana::detail
