#pragma once

// Ranges of keys that hold about equally many pairs, found by sampling.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/operators/order.hpp"
#include "hibana/partitioner.hpp"
#include "hibana/plan/node.hpp"

namespace hibana::detail {

/// The number of bounds that precede the key, by a binary search with no unpredictable branch.
template <class Key>
struct ByRange {
  static constexpr bool by_range = true;

  static std::int64_t operator()(const Key& key, const std::vector<Key>& bounds, KeyOrder order) {
    if (bounds.empty()) return 0;
    std::size_t first = 0;
    for (std::size_t size = bounds.size(); size > 1; size -= size / 2) {
      first += size / 2 * order.operator()<Key>(bounds[first + size / 2 - 1], key);
    }
    return static_cast<std::int64_t>(first + order.operator()<Key>(bounds[first], key));
  }
};

template <class Key>
struct KeySample {
  std::int64_t pairs = 0;  ///< How many the keys stand for.
  std::vector<Key> keys;
};

/// Takes one key at random from each stretch of a partition. Whenever it has twice as many as are
/// wanted, it drops every other one and doubles the stretch.
template <class Key, class Value>
struct SampleKeys {
  static Yield operator()(Task& task, const std::vector<std::int64_t>& wanted) {
    KeySample<Key> sample;
    std::uint64_t stretch = 1;
    std::uint64_t draws = mix(task.partition());
    std::int64_t next = 0;
    task.read(0, [&](const Batch& batch) {
      const auto entries = slots_of<std::pair<Key, Value>>(batch);
      while (next < sample.pairs + std::ssize(entries)) {
        auto& keys = sample.keys;
        keys.push_back(entries[next - sample.pairs].first);
        if (std::ssize(keys) == 2 * wanted[task.partition()]) {
          for (std::size_t i = 1; 2 * i < keys.size(); ++i) keys[i] = std::move(keys[2 * i]);
          keys.erase(keys.begin() + std::ssize(keys) / 2, keys.end());
          stretch *= 2;
        }
        next = static_cast<std::int64_t>(keys.size() * stretch + mix(++draws) % stretch);
      }
      sample.pairs += std::ssize(entries);
    });
    return Yield::of(std::move(sample));
  }
};

/// Runs a job, and a second one on the partitions that turn out much larger than the others.
template <class Key, class Value>
std::vector<KeySample<Key>> sample_keys(const NodePointer& pairs, std::int64_t wanted_in_all) {
  const int partitions = partitions_of(*pairs);
  std::vector<KeySample<Key>> samples(partitions);
  std::vector<std::int64_t> wanted(partitions, wanted_in_all / partitions + 1);
  std::vector<int> which;
  const auto run = [&] {
    auto results = run_job(
        make_action(pairs, "sample ranges", Produce::bind(SampleKeys<Key, Value>{}, wanted)),
        which);
    for (std::size_t i = 0; i < which.size(); ++i) {
      samples[which[i]] = std::move(results[i].front()).template take<KeySample<Key>>();
    }
    which.clear();
  };
  for (int p = 0; p < partitions; ++p) which.push_back(p);
  run();
  std::int64_t total = 0;
  for (const auto& sample : samples) total += sample.pairs;
  for (int p = 0; p < partitions; ++p) {
    const std::int64_t fair = samples[p].pairs / (total / wanted_in_all + 1);
    if (fair > 3 * std::exchange(wanted[p], fair)) which.push_back(p);
  }
  if (!which.empty()) run();
  return samples;
}

template <class Key, class Value>
Partitioner<Key> range_partitioner(const NodePointer& pairs, int partitions, KeyOrder order) {
  check_partition_count(partitions);
  std::vector<std::pair<Key, double>> weighted;
  double total = 0;
  if (partitions > 1) {
    const auto wanted = std::clamp<std::int64_t>(60 * std::int64_t{partitions}, 4096, 1'000'000);
    for (auto& sample : sample_keys<Key, Value>(pairs, wanted)) {
      const auto stands_for = static_cast<double>(sample.pairs);
      for (auto&& key : sample.keys) {
        weighted.emplace_back(std::move(key), stands_for / static_cast<double>(sample.keys.size()));
      }
      total += stands_for;
    }
  }
  std::stable_sort(weighted.begin(), weighted.end(),
                   [&](const auto& a, const auto& b) { return order(a.first, b.first); });
  std::vector<Key> bounds;
  double passed = 0;
  for (auto& [key, weight] : weighted) {
    passed += weight;
    const auto next = std::ssize(bounds) + 1;
    if (next < partitions && passed * partitions >= total * static_cast<double>(next) &&
        (bounds.empty() || order.operator()<Key>(bounds.back(), key))) {
      bounds.push_back(std::move(key));
    }
  }
  return {partitions, ByRange<Key>{}, std::move(bounds), order};
}

}  // namespace hibana::detail
