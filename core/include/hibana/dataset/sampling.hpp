#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/operators/actions.hpp"
#include "hibana/operators/sampling.hpp"

namespace hibana::detail {

/// Random subsets. The same seed and partitions give the same one, on any master.
template <class T>
struct Sampling {
  /// Each element with probability `fraction`, or with replacement that many times on average. It
  /// keeps the order and the partitioner.
  [[nodiscard]] Dataset<T> sample(this const Dataset<T>& self, double fraction,
                                  SampleOptions options = {}) {
    check_fraction(fraction, options);
    return narrow<T>(self.node(), "sample", partitioner_of(*self.node()), Sample<T>{}, fraction,
                     options);
  }

  /// One dataset for each weight. Every element is in exactly one, with a chance in proportion to
  /// its weight.
  [[nodiscard]] std::vector<Dataset<T>> random_split(this const Dataset<T>& self,
                                                     const std::vector<double>& weights,
                                                     std::uint64_t seed = 0) {
    const std::vector<double> cuts = cut_by_weights(weights);
    std::vector<Dataset<T>> splits;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      splits.push_back(narrow<T>(self.node(), "random_split", partitioner_of(*self.node()),
                                 SampleBand<T>{}, cuts[i], cuts[i + 1], seed));
    }
    return splits;
  }

  /// An action: exactly `count` elements in random order, or all if there are too few to draw. It
  /// reads the dataset twice, and gives the same sample for any number of partitions.
  [[nodiscard]] std::vector<T> take_sample(this const Dataset<T>& self, std::int64_t count,
                                           SampleOptions options = {}) {
    check_count("take_sample", count);
    const auto starts = partition_starts(self.node(), "take_sample");
    auto [positions, order] = draw_positions(*self.node(), count, starts->back(), options);
    std::vector<T> picked = gather_elements<T>(
        narrow<T>(self.node(), "pick", {}, Pick<T>{}, broadcast_of(std::move(positions)), starts)
            .node(),
        "take_sample");
    if (picked.size() != order.size()) throw_changed_between_jobs("take_sample");
    std::vector<T> shuffled;
    shuffled.reserve(picked.size());
    for (const std::int64_t index : order) shuffled.push_back(std::move(picked[index]));
    return shuffled;
  }
};

}  // namespace hibana::detail
