#include "hibana/graph/pregel/pace.hpp"

#include <cmath>
#include <utility>

namespace hibana::graph::detail {

using namespace std::chrono_literals;

Rounds<BucketScale> choose_scale(Peer& peer, std::vector<double> rises, double busy_degree) {
  std::erase_if(rises, [](double rise) { return !(rise > 0 && std::isfinite(rise)); });
  std::vector<double> all;
  for (const auto& theirs : co_await peer.all_gather(std::move(rises))) all.append_range(*theirs);
  if (all.empty()) co_return BucketScale{};

  const auto median = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, median);
  const int exponent =
      std::clamp(std::ilogb(2 * *median / std::max(busy_degree, 1.0)), -1000, 1000);
  co_return BucketScale{.shift = static_cast<unsigned>(std::clamp(exponent, 0, 62)),
                        .factor = std::ldexp(1.0, -exponent)};
}

// A slice is at least several times what a round costs, and longer where the graph is so large that
// a search takes many rounds even so.
Pace::Pace(const Peer& peer, const GraphSummary& graph) {
  const bool remote = peer.executors() > 1;
  const Clock::duration least = remote ? 400us : 40us;
  const Clock::duration by_size =
      1ns * static_cast<std::int64_t>(graph.edges / peer.count() / (remote ? 8 : 32));
  slice_ = std::clamp(by_size, least, 16 * least);
}

bool Pace::advance(const Gathered<Progress>& reports) {
  Bucket next = no_bucket;
  std::size_t out_of_time = 0;
  for (const auto& report : reports) {
    next = std::min(next, report->next);
    out_of_time += report->out_of_time;
  }
  round_began_ = Clock::now();
  constexpr Bucket widest = Bucket{1} << 61U;
  if (out_of_time == 0) {
    window_ = std::min(window_ * 2, widest);
  } else if (2 * out_of_time > reports.size()) {
    window_ = std::max<Bucket>(window_ * 3 / 4, 2);
  }
  horizon_ = next + window_;
  return next != no_bucket;
}

}  // namespace hibana::graph::detail
