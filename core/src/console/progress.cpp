#include "console/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "hibana/console.hpp"

namespace hibana {
namespace {

std::string size_text(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.{}f} {}", bytes, bytes < 9.95 && unit > 0 ? 1 : 0, units[unit]);
}

std::string time_text(double seconds) {
  const auto whole = std::lround(std::clamp(seconds, 1.0, 1e9));
  if (whole < 120) return fmt::format("{} s", whole);
  if (whole < 7200) return fmt::format("{} min", (whole + 30) / 60);
  return fmt::format("{:.1f} h", static_cast<double>(whole) / 3600);
}

std::string rate_text(double count, double seconds) {
  if (count < seconds) return fmt::format("one in {}", time_text(seconds / count));
  return fmt::format("{:.{}f}/s", count / seconds, count < 10 * seconds ? 1 : 0);
}

const char* unit_of(const event::LoopStep& step) {
  if (step.loop == "pregel") return "superstep";
  return step.last_step > 0 ? "iteration" : "step";
}

std::string values_of(const event::LoopStep& step) {
  std::string text;
  for (const auto& [name, value] : step.values) {
    if (name == "seconds") continue;
    const bool count = std::abs(value) < 1e15 && value == std::trunc(value);
    text += fmt::format(", {} {:.{}g}", name, value, count ? 15 : 6);
  }
  return text;
}

}  // namespace

std::string summary_of(const event::LoopStep& step) {
  return fmt::format("{} {}{}", unit_of(step), step.step, values_of(step));
}

namespace detail {

void Progress::hear(const Event& event) {
  constexpr double longest_pause = 1;
  const double now = event.seconds;
  if (const auto* job = std::get_if<event::JobStarted>(&event.body)) {
    if (jobs_.empty() && (!idle_since_ || now - *idle_since_ > longest_pause)) run_began_ = now;
    if (!std::exchange(step_is_new_, false) || run_began_ == now) loop_of_jobs_.step.reset();
    jobs_.emplace(job->job, now);
  } else if (const auto* over = std::get_if<event::JobEnded>(&event.body)) {
    jobs_.erase(over->job);
    idle_since_ = now;
  } else if (const auto* started = std::get_if<event::StageStarted>(&event.body)) {
    const bool loop =
        !started->steps.empty() && started->steps.back().kind == event::LineageStep::Kind::loop;
    stages_[started->stage] = {started->name, started->partitions, loop, now};
  } else if (const auto* ended = std::get_if<event::StageEnded>(&event.body)) {
    stages_.erase(ended->stage);
  } else if (const auto* task = std::get_if<event::TaskEnded>(&event.body)) {
    Stage* stage = find(task->stage);
    if (stage == nullptr || stage->loop) return;
    stage->reading.erase(task->partition);
    if (!task->error.empty()) return;
    stage->tasks_done = std::min(stage->tasks_done + 1, stage->partitions);
    stage->bytes_done += task->bytes.input;
  } else if (const auto* read = std::get_if<event::InputRead>(&event.body)) {
    Stage* stage = find(read->stage);
    if (stage == nullptr) return;
    stage->reading[read->partition] = *read;
    stage->read_at = now;
  } else if (const auto* step = std::get_if<event::LoopStep>(&event.body)) {
    Stage* stage = step->stage == 0 ? &loop_of_jobs_ : find(step->stage);
    if (stage == nullptr) return;
    if (step->stage == 0) step_is_new_ = true;
    if (!stage->step || stage->step->loop != step->loop || stage->step->step >= step->step) {
      stage->first_step = step->step;
      stage->first_step_at = now;
    }
    stage->step = {step->loop, step->step, step->values, step->last_step};
    stage->step_at = now;
  }
}

Progress::Stage* Progress::find(int stage) {
  const auto found = stages_.find(stage);
  return found != stages_.end() ? &found->second : nullptr;
}

std::optional<double> Progress::job_began() const {
  if (jobs_.empty()) return std::nullopt;
  const double began = jobs_.begin()->second;
  return in_loop_of_jobs() ? std::min(began, loop_of_jobs_.first_step_at) : began;
}

Progress::Status Progress::status(double now) const {
  const Stage& stage = stages_.begin()->second;
  // A step with no number and no figures only marks a place.
  const Stage& stepping = stage.step || !in_loop_of_jobs() ? stage : loop_of_jobs_;
  const auto& step = stepping.step;
  const bool counted = step && (step->step > 0 || !step->values.empty());
  Status status = counted ? of_steps(stepping, *step) : of_tasks(stage, now);
  if (stages_.size() > 1) status.text += fmt::format("; {} stages in all", stages_.size());
  return status;
}

// Partitions are taken to be alike, and each counts for as much of its files as it has read.
Progress::Status Progress::of_tasks(const Stage& stage, double now) {
  auto done = static_cast<double>(stage.tasks_done);
  auto bytes = static_cast<double>(stage.bytes_done);
  bool amid_files = false;
  for (const event::InputRead& read : stage.reading | std::views::values) {
    bytes += static_cast<double>(read.bytes);
    if (read.total > 0) done += static_cast<double>(read.bytes) / static_cast<double>(read.total);
    amid_files = amid_files || read.bytes != read.total;
  }
  const double seconds = std::max(now - stage.began, 1e-3);
  // Some of a loop's partitions may have nothing to read, and so never say that they have done.
  const bool more_to_read = done > 0 && done < stage.partitions && now - stage.read_at < 0.5;
  if (stage.loop && !amid_files && !more_to_read) {
    return {.text = fmt::format("{}: {} so far", stage.name, time_text(seconds))};
  }

  std::string text = stage.name + ": ";
  if (!stage.loop) text += fmt::format("{} of {} tasks, ", stage.tasks_done, stage.partitions);
  if (bytes > 0) {
    text += fmt::format("{} read, {}/s, ", size_text(bytes), size_text(bytes / seconds));
  } else if (stage.tasks_done > 0) {
    text += rate_text(stage.tasks_done, seconds) + ", ";
  }
  const double fraction = std::min(done / std::max(stage.partitions, 1), 1.0);
  text += fraction > 0 && fraction < 1 ? time_text(seconds * (1 - fraction) / fraction) + " left"
                                       : time_text(seconds) + " so far";
  return {std::move(text), fraction};
}

Progress::Status Progress::of_steps(const Stage& stage, const event::LoopStep& step) {
  const auto number = static_cast<double>(step.step);
  const double steps = number - static_cast<double>(stage.first_step);
  const double seconds = stage.step_at - stage.first_step_at;
  Status status{.text = fmt::format("{}: {} {}", step.loop, unit_of(step), step.step)};
  if (step.last_step > 0) {
    status.text += fmt::format(" of {}", step.last_step);
    status.fraction = std::clamp(number / static_cast<double>(step.last_step), 0.0, 1.0);
  }
  if (steps > 0 && seconds > 0) {
    status.text += ", " + rate_text(steps, seconds);
    const double left = static_cast<double>(step.last_step) - number;
    if (left > 0) status.text += fmt::format(", up to {} left", time_text(left * seconds / steps));
  }
  status.text += values_of(step);
  return status;
}

}  // namespace detail
}  // namespace hibana
