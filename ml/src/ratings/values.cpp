#include "ratings/values.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "parallel/global_sums.hpp"

namespace hibana::ml::detail {
namespace {

constexpr std::size_t grain = 1024;

struct Extent {
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -std::numeric_limits<float>::infinity();
  std::uint64_t count = 0;

  Extent& operator+=(const Extent& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    count += other.count;
    return *this;
  }
};

Extent extent_of(std::span<const float> values) {
  Extent extent{.count = values.size()};
  float lowest = extent.lowest;
  float highest = extent.highest;
#pragma omp simd reduction(min : lowest) reduction(max : highest)
  for (std::size_t i = 0; i < values.size(); ++i) {
    lowest = values[i] < lowest ? values[i] : lowest;
    highest = values[i] > highest ? values[i] : highest;
  }
  extent.lowest = lowest + 0.0F;  // -0 is 0, whichever came first.
  extent.highest = highest + 0.0F;
  return extent;
}

/// The mean of `term(value)`, which lies within [-1, 1], over all the partitions' `count` values.
template <class Term>
Rounds<double> mean_of(Peer& peer, const SparseRows& matrix, std::uint64_t count, Term term) {
  const auto add = [&](Share share, ExactSums& sums) {
    for (std::size_t row = share.begin; row < share.end; ++row) {
      double sum = 0;
      for (const float value : matrix.values_of(row)) sum += term(value);
      sums[0] += sum;
    }
  };
  const ExactSums sums = co_await global_sums(peer, 1, matrix.rows(), grain, add);
  co_return sums.value(0) / static_cast<double>(count);
}

/// Its last bits depend on the order within the rows. A `rough` one has no deviation.
Rounds<RatingSummary> summarise(Peer& peer, const SparseRows& matrix, bool rough = false) {
  const Extent extent = co_await peer.sum(extent_of(matrix.values));
  if (extent.count == 0) co_return RatingSummary{};
  const double lowest = extent.lowest;
  const double range = extent.highest - lowest;
  const double shrink = range > 0 ? 1 / range : 0;
  const auto scaled = [=](float value) { return (value - lowest) * shrink; };
  const double mean = co_await mean_of(peer, matrix, extent.count, scaled);
  const auto square = [=](float value) { return (scaled(value) - mean) * (scaled(value) - mean); };
  double variance = 0;
  if (!rough) variance = co_await mean_of(peer, matrix, extent.count, square);
  // A spread whose inverse would overflow a float counts as none.
  const double deviation = std::sqrt(variance) * range;
  co_return RatingSummary{.ratings = extent.count,
                          .lowest = lowest,
                          .highest = extent.highest,
                          .mean = lowest + (mean * range),
                          .deviation = deviation < 1e-30 ? 0 : deviation};
}

Rounds<double> mean_log(Peer& peer, const SparseRows& matrix, const RatingSummary& summary) {
  const double most = std::log1p(std::max(std::abs(summary.lowest), std::abs(summary.highest)));
  if (summary.lowest == summary.highest) co_return most;
  const auto share = [=](float count) { return std::log1p(std::abs(count)) / most; };
  co_return most* co_await mean_of(peer, matrix, summary.ratings, share);
}

/// Ratings lie on a bounded scale and use its upper part. Counts pile up at the bottom.
Values guess_values(const RatingSummary& raw, Heading heading) {
  constexpr double longest_scale = 100;
  constexpr double short_scale = 10;
  const double range = raw.highest - raw.lowest;
  if (heading == Heading::count || std::max(-raw.lowest, raw.highest) > longest_scale) {
    return Values::counts;
  }
  if (heading == Heading::rating && range <= short_scale) return Values::ratings;
  return raw.mean > raw.lowest + (range / 4) ? Values::ratings : Values::counts;
}

/// Sorts a row by column and merges its repeats in place.
class RowMerger {
 public:
  /// Returns the row's new length.
  std::size_t merge(std::span<std::uint32_t> columns, std::span<float> values, Duplicates rule) {
    if (std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end()) {
      return columns.size();
    }
    keys_.resize(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i)
      keys_[i] = (std::uint64_t{columns[i]} << 32) | i;
    sort_(keys_.data(), keys_.size(), hwy::SortAscending{});
    unsorted_.assign(values.begin(), values.end());

    std::size_t length = 0;
    for (std::size_t i = 0; i < keys_.size(); ++length) {
      columns[length] = keys_[i] >> 32;
      double sum = 0;
      double count = 0;
      for (; i < keys_.size() && keys_[i] >> 32 == columns[length]; ++i, ++count) {
        sum += values[length] = unsorted_[static_cast<std::uint32_t>(keys_[i])];
      }
      if (rule == Duplicates::sum) values[length] = static_cast<float>(sum);
      if (rule == Duplicates::mean) values[length] = static_cast<float>(sum / count);
    }
    return length;
  }

 private:
  hwy::Sorter sort_;
  std::vector<std::uint64_t> keys_;  // A column, then a place in the input's order.
  std::vector<float> unsorted_;
};

/// Returns how many entries were merged away.
std::uint64_t merge_repeats(int threads, SparseRows& matrix, Duplicates rule) {
  Array<std::uint32_t> lengths(matrix.rows());
  for_each_share(threads, matrix.rows(), grain, [&](Share share) {
    RowMerger merger;
    for (std::size_t row = share.begin; row < share.end; ++row) {
      lengths[row] = merger.merge({&matrix.columns[matrix.starts[row]], matrix.length(row)},
                                  {&matrix.values[matrix.starts[row]], matrix.length(row)}, rule);
    }
  });

  std::uint64_t kept = 0;
  for (std::size_t row = 0; row < lengths.size(); kept += lengths[row++]) {
    const std::uint64_t start = std::exchange(matrix.starts[row], kept);
    if (start == kept) continue;
    std::copy_n(&matrix.columns[start], lengths[row], &matrix.columns[kept]);
    std::copy_n(&matrix.values[start], lengths[row], &matrix.values[kept]);
  }
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
  return std::exchange(matrix.starts.back(), kept) - kept;
}

}  // namespace

Rounds<RatingSummary> settle_values(Peer& peer, SparseRows& by_user, ValueRules rules) {
  if (!rules.values) {
    const RatingSummary raw = co_await summarise(peer, by_user, true);
    rules.values = guess_values(raw, rules.heading);
  }
  const Values values = *rules.values;
  const Duplicates rule =
      rules.duplicates.value_or(values == Values::counts ? Duplicates::sum : Duplicates::last);

  const std::uint64_t repeats = co_await peer.sum(merge_repeats(peer.threads(), by_user, rule));
  RatingSummary summary = co_await summarise(peer, by_user);
  summary.repeats = repeats;
  summary.values = values;
  summary.duplicates = rule;
  if (values == Values::counts) summary.mean_log = co_await mean_log(peer, by_user, summary);
  co_return summary;
}

Rounds<RatingSummary> summarise_part(Peer& peer, const SparseRows& by_user,
                                     const RatingSummary& whole) {
  RatingSummary part = co_await summarise(peer, by_user);
  part.users = whole.users;
  part.items = whole.items;
  part.values = whole.values;
  if (part.values == Values::counts) part.mean_log = co_await mean_log(peer, by_user, part);
  co_return part;
}

}  // namespace hibana::ml::detail
