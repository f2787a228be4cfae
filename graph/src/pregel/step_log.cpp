#include "hibana/graph/pregel/step_log.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace hibana::graph::detail {

StepLog::StepLog(Peer& peer, const Options& options)
    : peer_(peer), options_(options), active_(peer.index() == 0 ? peer.count() : 0) {}

void StepLog::end_step(std::int64_t step, bool final) {
  constexpr double seconds_between = 0.01;
  if (active_.empty()) return;
  if (!final && step > options_.each_up_to && since_published_.seconds() < seconds_between) return;
  since_published_ = {};
  peer_.publish(event::LoopStep{.loop = std::string(options_.loop),
                                .step = step,
                                .values = {{"active", std::reduce(active_.begin(), active_.end())},
                                           {"messages", std::exchange(messages_, 0)}},
                                .last_step = options_.last_step,
                                .partition_work = {active_.begin(), active_.end()}});
  std::ranges::fill(active_, 0);
}

}  // namespace hibana::graph::detail
