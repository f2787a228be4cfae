#pragma once

// How a monotone program's priorities become buckets, and how far a round goes.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "hibana/graph/pregel/bucket_queue.hpp"
#include "hibana/graph/shard.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana::graph::detail {

/// Whether a search spreads as a thin wave of small vertices, as on roads, and not through hubs.
inline bool has_thin_front(const GraphSummary& graph) { return graph.busy_degree < 16; }

/// Buckets whose width is a power of two.
struct BucketScale {
  unsigned shift = 0;  ///< For whole priorities.
  double factor = 1;   ///< For fractional ones.

  template <class Priority>
  [[nodiscard]] Bucket operator()(Priority priority) const {
    constexpr Bucket last = Bucket{1} << 62U;
    if constexpr (std::is_floating_point_v<Priority>) {
      return static_cast<Bucket>(std::clamp<double>(priority * factor, 0, last));
    } else {
      const Bucket bucket = static_cast<Bucket>(std::max<Priority>(priority, 0)) >> shift;
      return sizeof(Priority) < sizeof(Bucket) ? bucket : std::min(bucket, last);
    }
  }
};

/// Picks the width from each partition's sample of how much an edge raises a priority. A bucket is
/// as wide as it can be while few edges lead from a vertex to another in the same bucket.
Rounds<BucketScale> choose_scale(Peer& peer, std::vector<double> rises, double busy_degree);

/// A partition's word at the end of a round.
struct Progress {
  Bucket next = no_bucket;        ///< Its lowest work, queued or just sent.
  std::uint32_t expanded = 0;     ///< Vertices in this round.
  std::uint32_t out_of_time = 0;  ///< 1 if it stopped short of the horizon.
  std::uint64_t offers = 0;       ///< The out-edges of the vertices that it expanded.
};

/// In a round each partition works through its buckets until a horizon or until its time is up.
/// Time keeps partitions level and makes a round worth its cost. The horizon keeps a partition with
/// little to do from racing ahead on labels that others will beat; it recedes while rounds are
/// short.
class Pace {
 public:
  using Clock = std::chrono::steady_clock;

  Pace(const Peer& peer, const GraphSummary& graph);

  /// Returns false when no partition has work left.
  bool advance(const Gathered<Progress>& reports);

  [[nodiscard]] bool out_of_time() const { return Clock::now() - round_began_ >= slice_; }
  [[nodiscard]] Bucket horizon() const { return horizon_; }
  /// How many buckets early a message must leave to be in time.
  [[nodiscard]] Bucket lead() const { return 2 * window_; }

 private:
  Clock::duration slice_;
  Bucket window_ = 1;
  Bucket horizon_ = 1;
  Clock::time_point round_began_ = Clock::now();
};

}  // namespace hibana::graph::detail
