#include "overview/timeline.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

namespace hibana::detail::overview {
namespace {

constexpr int most_lanes = 256;
constexpr std::size_t most_running = 512;
constexpr std::ptrdiff_t newest_bars = 3000;  // They are never joined.
constexpr std::ptrdiff_t joined_bars = 3000;
constexpr std::ptrdiff_t most_bars = 9000;

}  // namespace

bool Lanes::start(RunningTask task, int cores) {
  if (running_.size() == most_running) return false;
  if (task.lane != every_lane) {
    std::bitset<most_lanes> taken;
    for (const RunningTask& other : running_) {
      if (!other.queued && other.lane != every_lane) taken.set(other.lane);
    }
    const int lanes = cores > 0 ? std::min(cores, most_lanes) : most_lanes;
    while (task.lane < lanes && taken[task.lane]) ++task.lane;
    task.queued = task.lane == lanes;
    if (task.queued) task.lane = 0;
  }
  running_.push_back(task);
  return true;
}

std::optional<RunningTask> Lanes::end(int stage, int partition, double now) {
  const auto found = std::ranges::find_if(running_, [&](const RunningTask& task) {
    return task.stage == stage && task.partition == partition;
  });
  if (found == running_.end()) return std::nullopt;
  const RunningTask ended = *found;
  running_.erase(found);
  const auto next = std::ranges::find_if(running_, &RunningTask::queued);
  if (next != running_.end() && !ended.queued && ended.lane != every_lane) {
    *next = {.stage = next->stage, .partition = next->partition, .since = now, .lane = ended.lane};
  }
  return ended;
}

void Timeline::add(const Bar& bar) {
  bars_.push_back(bar);
  if (std::ssize(bars_) < most_bars) return;
  const auto surplus = [&] { return std::ssize(bars_) - newest_bars - joined_bars; };
  join_old();
  while (surplus() > 0 && grain_ < bar.end) {
    grain_ *= 2;
    join_old();
  }
  const auto kept = bars_.begin() + std::max<std::ptrdiff_t>(surplus(), 0);
  std::for_each(bars_.begin(), kept, [&](const Bar& old) { dropped_ += old.tasks; });
  bars_.erase(bars_.begin(), kept);
}

void Timeline::join_old() {
  std::map<std::pair<int, int>, Bar*> last_in_lane;
  const auto old_end = bars_.end() - newest_bars;
  auto kept = bars_.begin();
  for (auto bar = bars_.begin(); bar != old_end; ++bar) {
    Bar*& last = last_in_lane[{bar->executor, bar->lane}];
    if (last == nullptr || bar->end - last->start > grain_) {
      last = &(*kept++ = *bar);
      continue;
    }
    last->start = std::min(last->start, bar->start);
    last->end = bar->end;
    last->busy += bar->busy;
    last->stage = bar->stage;
    last->partition = bar->partition;
    last->tasks += bar->tasks;
    last->failed += bar->failed;
  }
  bars_.erase(kept, old_end);
}

}  // namespace hibana::detail::overview
