// The account as web/ reads it. Things of which there are thousands are arrays, not objects.
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "hibana/page.hpp"
#include "overview/account.hpp"

namespace hibana::detail::overview {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double short_time(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json list(const auto& items, auto describe) {
  Json all = Json::array();
  for (const auto& item : items) all.push_back(describe(item));
  return all;
}

Json json_of(const TaskTotals& tasks) {
  return {{"running", tasks.running},
          {"succeeded", tasks.succeeded},
          {"failed", tasks.failed},
          {"seconds", short_time(tasks.seconds)},
          {"waiting", short_time(tasks.waiting)},
          {"input", tasks.bytes.input},
          {"read", tasks.bytes.shuffle_read},
          {"written", tasks.bytes.shuffle_written},
          {"sent", tasks.bytes.sent},
          {"recomputed", tasks.recomputed}};
}

Json json_of(const RunTotals& totals) {
  return {{"name", totals.name},
          {"version", totals.version},
          {"state", name_of(totals.state)},
          {"error", totals.error},
          {"time", totals.time},
          {"seconds", totals.seconds},
          {"jobs", totals.jobs_started},
          {"failedJobs", totals.jobs_failed},
          {"stages", totals.stages_started},
          {"executors", totals.executors_joined},
          {"lostExecutors", totals.executors_lost},
          {"releasedExecutors", totals.executors_released},
          {"checkpoints", totals.checkpoints},
          {"spilled", totals.spilled},
          {"tasks", json_of(totals.tasks)}};
}

Json with_period(const Period& period, Json json) {
  json["start"] = short_time(period.start);
  json["end"] = period.end ? Json(short_time(*period.end)) : Json();
  return json;
}

Json json_of(const JobRow& job) {
  return with_period(job, {{"action", job.action},
                           {"error", job.error},
                           {"stages", job.stages},
                           {"tasks", json_of(job.tasks)}});
}

Json json_of(const event::LineageStep& step) {
  constexpr std::array kinds = {"narrow", "shuffle", "loop", "action"};
  return {{"dataset", step.dataset},
          {"name", step.name},
          {"kind", kinds[std::to_underlying(step.kind) % kinds.size()]},
          {"partitions", step.partitions},
          {"parents", step.parents},
          {"cached", step.cached},
          {"reused", step.reused}};
}

Json json_of(const PartitionPeak& peak) {
  return {short_time(peak.seconds), peak.read, peak.written};
}

Json json_of(const StageRow& stage) {
  const auto each = [](const auto& item) { return json_of(item); };
  return with_period(stage, {{"job", stage.job},
                             {"name", stage.name},
                             {"partitions", stage.partitions},
                             {"loop", stage.loop},
                             {"steps", list(*stage.steps, each)},
                             {"omittedSteps", stage.omitted_steps},
                             {"tasks", json_of(stage.tasks)},
                             {"sums", json_of(stage.all)},
                             {"peaks", list(stage.peaks.points(), each)},
                             {"width", stage.peaks.width()},
                             {"checkpoints", stage.checkpoints}});
}

Json json_of(const DatasetRow& dataset) {
  Json json = json_of(dataset.step);
  json["stored"] = dataset.stored;
  json["reuses"] = dataset.reuses;
  json["recomputed"] = dataset.recomputed;
  json["recomputedPartitions"] = dataset.recomputed_partitions;
  return json;
}

Json json_of(const ExecutorRow& executor) {
  const auto sample = [](const MemoryPeak& peak) -> Json {
    return {short_time(peak.seconds), peak.used.counted, peak.used.resident, peak.used.spilled};
  };
  const auto task = [](const RunningTask& task) -> Json {
    return {task.lane, short_time(task.since), task.stage, task.partition, task.queued};
  };
  const event::ExecutorJoined& joined = executor.totals.joined;
  return with_period(executor, {{"host", joined.host},
                                {"process", joined.process},
                                {"cores", joined.cores},
                                {"budget", joined.memory},
                                {"reason", executor.loss.reason},
                                {"planned", executor.loss.planned},
                                {"tasks", json_of(executor.totals.tasks)},
                                {"running", list(executor.lanes.running(), task)},
                                {"memory", list(executor.memory.points(), sample)}});
}

Json json_of(const Curve& curve) {
  const auto point = [](const StepMean& mean) -> Json {
    return {mean.step, mean.sum / mean.weight};
  };
  return {{"name", curve.name},
          {"total", curve.total},
          {"latest", curve.latest},
          {"width", curve.means.width()},
          {"points", list(curve.means.points(), point)}};
}

Json json_of(const LoopRow& loop) {
  return {{"name", loop.name},
          {"stage", loop.stage},
          {"firstStep", loop.first_step},
          {"step", loop.step},
          {"lastStep", loop.last_step},
          {"values", list(loop.values, [](const Curve& curve) { return json_of(curve); })},
          {"computing", json_of(loop.computing)},
          {"waiting", json_of(loop.waiting)},
          {"work", list(loop.work.points(), [](const StepMean& mean) { return mean.sum; })},
          {"width", loop.work.width()}};
}

Json json_of(const Incident& incident) {
  return {{"seconds", short_time(incident.seconds)},
          {"kind", incident.kind},
          {"number", incident.number},
          {"stage", incident.stage},
          {"executor", incident.executor},
          {"text", incident.text}};
}

Json json_of(const Bar& bar) {
  return {bar.executor,
          bar.lane,
          short_time(bar.start),
          short_time(bar.end),
          short_time(bar.busy),
          bar.stage,
          bar.partition,
          bar.tasks,
          bar.failed};
}

}  // namespace

std::string to_json(const Account& account, const std::string& revision, double now) {
  Json json = {{"revision", revision}, {"now", now}, {"totals", json_of(account.totals)}};
  json["settings"] = list(account.settings, [](const auto& setting) {
    return Json::array({setting.first, setting.second});
  });
  const auto add = [&](const char* name, const auto& ledger) {
    json["dropped"][name] = ledger.dropped();
    json[name] = list(ledger.rows(), [](const auto& numbered) {
      Json row = json_of(numbered.second);
      row["id"] = numbered.first;
      return row;
    });
  };
  add("jobs", account.jobs);
  add("stages", account.stages);
  add("datasets", account.datasets);
  add("executors", account.executors);
  add("loops", account.loops);
  add("failures", account.failures);
  add("notices", account.notices);
  json["bars"] = list(account.timeline.bars(), [](const Bar& bar) { return json_of(bar); });
  json["dropped"]["tasks"] = account.timeline.dropped();
  return dump(json);
}

}  // namespace hibana::detail::overview

std::string hibana::runs_json(std::string_view place, std::span<const ListedRun> runs) {
  using namespace detail::overview;
  const auto describe = [](const ListedRun& run) -> Json {
    return {{"id", run.id}, {"problem", run.problem}, {"totals", json_of(run.totals)}};
  };
  return dump({{"place", place}, {"runs", list(runs, describe)}});
}
