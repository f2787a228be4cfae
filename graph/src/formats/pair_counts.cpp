#include "formats/pair_counts.hpp"

#include <algorithm>

#include "hibana/errors.hpp"

namespace hibana::graph {

void PairCounts::operator+=(const PairCounts& more) {
  loops += more.loops;
  others += more.others;
  with_reverse += more.with_reverse;
  parallel += more.parallel;
}

PairCounts count_among(Pairs pairs) {
  const auto unordered = [](std::uint64_t pair) { return std::min(pair, reverse_of(pair)); };
  std::ranges::sort(pairs, {}, unordered);
  PairCounts counts{.others = pairs.size()};
  for (auto run = pairs.begin(); run != pairs.end();) {
    const auto end = std::find_if(
        run, pairs.end(), [&](std::uint64_t pair) { return unordered(pair) != unordered(*run); });
    const auto size = static_cast<std::uint64_t>(end - run);
    const bool both_ways = std::find(run, end, reverse_of(*run)) != end;
    counts.with_reverse += both_ways ? size : 0;
    counts.parallel += size - (both_ways ? 2 : 1);
    run = end;
  }
  return counts;
}

constexpr std::string_view direction_doubt =
    ": fewer than half of the rows have a reverse, so a row could be one direction or a cable";

std::string assumed_direction_notice(const std::string& name) {
  return name + std::string(direction_doubt) + "; without --undirected it is read as directed";
}

void ask_for_direction(const std::string& name) {
  throw InputError(name + std::string(direction_doubt) +
                   "; say which with --directed or --undirected");
}

}  // namespace hibana::graph
