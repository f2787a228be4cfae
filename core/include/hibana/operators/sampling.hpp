#pragma once

// Random choices that depend only on a seed and the dataset, and so survive recomputation.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/broadcast.hpp"
#include "hibana/plan/node.hpp"
#include "hibana/plan/output.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana {

struct SampleOptions {
  bool with_replacement = false;
  std::uint64_t seed = 0;
};

namespace detail {

/// SplitMix64, with a stream for each seed and partition.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, int partition)
      : state_(mix(mix(seed + step) + static_cast<std::uint64_t>(partition))) {}

  /// From 0 to below 1.
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  std::int64_t below(std::int64_t end);
  /// With mean 1.
  double exponential();

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  std::uint64_t bits() { return mix(state_ += step); }

  std::uint64_t state_;
};

/// Says how many times a sample has each element in turn.
class Sampler {
 public:
  Sampler(const SampleOptions& options, int partition)
      : random_(options.seed, partition),
        replace_(options.with_replacement),
        gap_(random_.exponential()) {}

  /// `fraction` on average: Bernoulli, or with replacement the arrivals of a Poisson process.
  std::int64_t copies(double fraction) {
    if (!replace_) return random_.uniform() < fraction ? 1 : 0;
    std::int64_t arrivals = 0;
    for (gap_ -= fraction; gap_ < 0; gap_ += random_.exponential()) ++arrivals;
    return arrivals;
  }

  /// The first element's share when exactly `wanted` are drawn from `left` elements.
  std::int64_t share(std::int64_t wanted, std::int64_t left);

 private:
  RandomStream random_;
  bool replace_;
  double gap_;
};

void check_fraction(double fraction, const SampleOptions& options);
[[noreturn]] void throw_key_without_fraction();
/// `fraction * size`, rounded up.
std::int64_t exact_sample_size(double fraction, std::int64_t size);
/// Where 0 to 1 is cut into bands of those weights, with both ends.
std::vector<double> cut_by_weights(const std::vector<double>& weights);

/// A sample of the positions below some size.
struct Draws {
  std::vector<std::int64_t> positions;  ///< Ascending.
  std::vector<std::int64_t> order;      ///< A random order of their indices.
};

Draws draw_positions(const Node& node, std::int64_t count, std::int64_t size,
                     const SampleOptions& options);

template <class T>
void push_copies(Output<T>& output, const T& value, std::int64_t copies) {
  for (; copies > 0; --copies) output.push(value);
}

template <class T>
struct Sample {
  static void operator()(Task& task, Sink sink, double fraction, const SampleOptions& options) {
    Sampler sampler(options, task.partition());
    transform_stream<T, T>(task, sink, [&](Output<T>& output, const T& value) {
      push_copies(output, value, sampler.copies(fraction));
    });
  }
};

/// Each element draws the same number in every band of one seed, so it is in exactly one.
template <class T>
struct SampleBand {
  static void operator()(Task& task, Sink sink, double from, double to, std::uint64_t seed) {
    RandomStream random(seed, task.partition());
    transform_stream<T, T>(task, sink, [&](Output<T>& output, const T& value) {
      if (const double drawn = random.uniform(); from <= drawn && drawn < to) output.push(value);
    });
  }
};

/// The elements at some ascending positions in the dataset, given where each partition starts.
template <class T>
struct Pick {
  using Positions = Broadcast<std::vector<std::int64_t>>;

  static void operator()(Task& task, Sink sink, const Positions& wanted, const Positions& starts) {
    std::int64_t position = (*starts)[task.partition()];
    auto next = std::lower_bound(wanted->begin(), wanted->end(), position);
    transform_stream<T, T>(task, sink, [&](Output<T>& output, const T& value) {
      for (; next != wanted->end() && *next == position; ++next) output.push(value);
      ++position;
    });
  }
};

template <class K>
double fraction_of(const K& key, const auto& fractions) {
  const auto found = fractions.find(key);
  if (found == fractions.end()) throw_key_without_fraction();
  return found->second;
}

template <class Pair>
struct SampleByKey {
  static void operator()(Task& task, Sink sink, const auto& fractions,
                         const SampleOptions& options) {
    Sampler sampler(options, task.partition());
    transform_stream<Pair, Pair>(task, sink, [&](Output<Pair>& output, const Pair& pair) {
      push_copies(output, pair, sampler.copies(detail::fraction_of(pair.first, *fractions)));
    });
  }
};

template <class Group, class Pair>
struct SampleGroups {
  static void operator()(Task& task, Sink sink, const auto& fractions,
                         const SampleOptions& options) {
    Sampler sampler(options, task.partition());
    transform_stream<Group, Pair>(task, sink, [&](Output<Pair>& output, const Group& group) {
      const auto& [key, values] = group;
      std::int64_t left = std::ssize(values);
      std::int64_t wanted = exact_sample_size(detail::fraction_of(key, *fractions), left);
      for (const auto& value : values) {
        const std::int64_t copies = sampler.share(wanted, left--);
        if (copies > 0) push_copies(output, Pair(key, value), copies);
        wanted -= copies;
      }
    });
  }
};

}  // namespace detail
}  // namespace hibana
