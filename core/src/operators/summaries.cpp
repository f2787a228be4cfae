// The jobs behind sums, statistics and histograms.

#include "hibana/operators/summaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

/// Runs a job in which each partition is added to a copy of `empty`, and merges those in order.
template <class Summary>
Summary summarise(const NodePointer& numbers, const char* name, Summary empty) {
  const auto of_partition = [](Task& task, Summary summary) {
    for_each_element<double>(task, 0, [&](double number) { summary.add(number); });
    return Yield::of(std::move(summary));
  };
  run_action(numbers, name, Produce::bind(of_partition, empty), false,
             [&](std::vector<Parcel> pages) { empty.merge(*pages.front().share<Summary>()); });
  return empty;
}

/// The extremes of all but NaN.
struct Span {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  void add(double number) { merge({number, number}); }
  void merge(const Span& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

Histogram count_between(const NodePointer& numbers, std::vector<double> edges) {
  const auto of_partition = [](Task& task, const std::vector<double>& bounds) {
    std::vector<std::int64_t> counts(bounds.size() - 1);
    for_each_element<double>(task, 0, [&](double number) {
      if (!(number >= bounds.front() && number <= bounds.back())) return;
      ++counts[std::upper_bound(bounds.begin(), bounds.end() - 1, number) - bounds.begin() - 1];
    });
    return Yield::of(std::move(counts));
  };
  std::vector<std::int64_t> counts(edges.size() - 1);
  run_action(numbers, "histogram", Produce::bind(of_partition, edges), false,
             [&](std::vector<Parcel> pages) {
               std::ranges::transform(counts, *pages.front().share<std::vector<std::int64_t>>(),
                                      counts.begin(), std::plus{});
             });
  return {.edges = std::move(edges), .counts = std::move(counts)};
}

}  // namespace

double sum_of_doubles(const NodePointer& numbers) {
  return summarise(numbers, "sum", CompensatedSum{}).value();
}

void throw_sum_overflow() {
  throw JobError("the sum does not fit in 64 bits; map the numbers to double first");
}

Statistics statistics_of(const NodePointer& numbers) {
  return summarise(numbers, "stats", Statistics{});
}

Histogram histogram_of(const NodePointer& numbers, int buckets) {
  constexpr int most_buckets = 1'000'000;
  if (buckets < 1 || buckets > most_buckets) {
    throw InputError(fmt::format("a histogram has 1 to {} buckets, not {}", most_buckets, buckets));
  }
  const auto [least, most] = summarise(numbers, "histogram", Span{});
  if (least > most) throw JobError("histogram found no numbers to span; give it the edges");
  if (std::isinf(least) || std::isinf(most)) {
    throw JobError("histogram cannot span an infinite number; give it the edges");
  }
  std::vector<double> edges{least};
  for (int i = 1; i < buckets && least < most; ++i) {
    // Dividing last keeps an edge exact where it is a whole number.
    const double edge = least + (most - least) * i / buckets;
    edges.push_back(
        std::clamp(std::isfinite(edge) ? edge : std::lerp(least, most, 1.0 * i / buckets),
                   edges.back(), most));
  }
  edges.push_back(most);
  return count_between(numbers, std::move(edges));
}

Histogram histogram_of(const NodePointer& numbers, std::vector<double> edges) {
  if (edges.size() < 2) throw InputError("a histogram needs at least two edges");
  const auto fall = std::ranges::adjacent_find(edges, [](double a, double b) { return !(a < b); });
  if (fall != edges.end()) {
    throw InputError(
        fmt::format("a histogram's edges must rise, but {} follows {}", fall[1], fall[0]));
  }
  return count_between(numbers, std::move(edges));
}

}  // namespace hibana::detail
