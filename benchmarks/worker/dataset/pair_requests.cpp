// sort, group and join SIZE SEED shuffle that many pairs of 64-bit integers, made as they are read.
// cache-pairs SIZE SEED keeps the input of a sort in memory, for sort-cached.
#include <algorithm>
#include <memory>
#include <optional>

#include "families.hpp"
#include "hibana/serial/hash.hpp"
#include "tally.hpp"

namespace hibana::benchmark {
namespace {

using Pair = std::pair<std::int64_t, std::int64_t>;

struct Input {
  std::int64_t size;
  std::int64_t seed;

  static Input from(const Words& words) { return {std::stol(words.at(0)), std::stol(words.at(1))}; }

  [[nodiscard]] std::int64_t key(std::int64_t position) const {
    return static_cast<std::int64_t>(mix(static_cast<std::uint64_t>(position + (seed << 40))));
  }
};

Tally tally(std::int64_t key, std::int64_t value) {
  return Tally::of(static_cast<std::uint64_t>(key), static_cast<std::uint64_t>(value));
}

/// `count` pairs, whose keys are those of the positions from `first` on.
Dataset<Pair> pairs(Context& ctx, const Input& input, std::int64_t count, std::int64_t first = 0) {
  const auto pair = [](std::int64_t i, const Input& from, std::int64_t shift) {
    return Pair{from.key(i + shift), i};
  };
  return ctx.range(count).map(pair, input, first);
}

/// Consecutive pairs, and how often a key is less than the one before it.
struct Run {
  Tally all;
  std::int64_t descents = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;

  Run operator+(const Run& next) const {
    const std::int64_t between = next.first < last ? 1 : 0;
    return {all + next.all, descents + between + next.descents, first, next.last};
  }
};

Reply sort(const Dataset<Pair>& input) {
  const auto run_of = [](const Pair& p) {
    return Run{.all = tally(p.first, p.second), .first = p.first, .last = p.first};
  };
  const Stopwatch timer;
  const Run whole = input.sort_by_key().map(run_of).reduce(std::plus{});
  Reply reply = whole.all.reply(timer);
  reply["descents"] = static_cast<double>(whole.descents);
  return reply;
}

struct Groups {
  Tally values;
  std::uint64_t count = 0;
  std::uint64_t largest = 0;

  Groups operator+(const Groups& other) const {
    return {values + other.values, count + other.count, std::max(largest, other.largest)};
  }
};

Reply group(Context& ctx, const Input& input) {
  // Every second pair has one key. The others share theirs in fours.
  const auto skewed = [](std::int64_t i, const Input& from) {
    return Pair{from.key(i % 2 == 0 ? 0 : 1 + i / 2 % (from.size / 8)), i};
  };
  const auto walk = [](const auto& entry) {
    Tally values;
    for (const std::int64_t value : entry.second) values = values + tally(entry.first, value);
    return Groups{values, 1, values.count};
  };
  const Stopwatch timer;
  const auto groups = ctx.range(input.size).map(skewed, input).group_by_key();
  const Groups all = groups.map(walk).reduce(std::plus{});
  Reply reply = all.values.reply(timer);
  reply.insert({{"groups", all.count}, {"largest", all.largest}});
  return reply;
}

Reply join(Context& ctx, const Input& input) {
  const auto weigh = [](const std::pair<std::int64_t, Pair>& match) {
    return tally(match.first, match.second.first + 3 * match.second.second);
  };
  const Stopwatch timer;
  const auto left = pairs(ctx, input, input.size / 2);
  const auto right = pairs(ctx, input, input.size / 2, input.size / 4);
  return left.join(right).map(weigh).reduce(std::plus{}).reply(timer);
}

}  // namespace

Requests pair_requests(Context& ctx) {
  const auto unsorted = [&ctx](const Words& w) {
    const Input input = Input::from(w);
    return pairs(ctx, input, input.size);
  };
  auto cached = std::make_shared<std::optional<Dataset<Pair>>>();
  return {
      {"cache-pairs",
       [=](const Words& w) {
         return Reply{{"count", cached->emplace(unsorted(w).cache()).count()}};
       }},
      {"sort-cached", [=](const Words&) { return sort(cached->value()); }},
      {"sort", [=](const Words& w) { return sort(unsorted(w)); }},
      {"group", [&](const Words& w) { return group(ctx, Input::from(w)); }},
      {"join", [&](const Words& w) { return join(ctx, Input::from(w)); }},
  };
}

}  // namespace hibana::benchmark
