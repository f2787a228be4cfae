#include "routes/cost_table.hpp"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

/// A vertex, and one of the places at which a list has it.
using Mention = std::pair<VertexId, std::size_t>;

std::vector<Mention> sorted_mentions(std::ranges::range auto&& vertices) {
  std::vector<Mention> mentions;
  for (const VertexId vertex : vertices) mentions.emplace_back(vertex, mentions.size());
  std::ranges::sort(mentions);
  return mentions;
}

auto by_vertex(const std::vector<Mention>& mentions) {
  return mentions | std::views::chunk_by([](const Mention& left, const Mention& right) {
           return left.first == right.first;
         });
}

}  // namespace

CostTable::CostTable(const Atlas& atlas, const Potentials& potentials, Cost limit)
    : potentials_(potentials), limit_(limit), dijkstra_(atlas), is_wanted_(atlas.vertex_count()) {}

void CostTable::want(std::span<const VertexId> vertices) {
  for (const VertexId vertex : wanted_) is_wanted_[vertex] = 0;
  wanted_.clear();
  for (const VertexId vertex : vertices) {
    if (std::exchange(is_wanted_[vertex], 1) == 0) wanted_.push_back(vertex);
  }
}

void CostTable::search(VertexId origin, bool backward) {
  SearchOptions options = potentials_.search(backward);
  options.limit = limit_;
  options.enough = [this, left = wanted_.size()](VertexId vertex) mutable {
    return (left -= is_wanted_[vertex]) == 0;
  };
  dijkstra_.run(origin, options);
}

Cost CostTable::cost(VertexId vertex) const {
  return dijkstra_.cost(vertex) > limit_ ? unreachable : dijkstra_.cost(vertex);
}

std::vector<PairCost> CostTable::block(std::span<const VertexId> from, std::span<const VertexId> to,
                                       bool backward) {
  want(backward ? from : to);
  if (limit_ != unreachable && !backward) return within_limit(from, to);
  std::vector<PairCost> rows(from.size() * to.size());
  for (std::size_t origin = 0; origin < (backward ? to : from).size(); ++origin) {
    search((backward ? to : from)[origin], backward);
    for (std::size_t other = 0; other < (backward ? from : to).size(); ++other) {
      const auto [row, column] = backward ? std::pair(other, origin) : std::pair(origin, other);
      rows[(row * to.size()) + column] = {from[row], to[column],
                                          cost(backward ? from[row] : to[column])};
    }
  }
  std::erase_if(rows, [&](const PairCost& row) { return row.cost > limit_; });
  return rows;
}

/// Takes time for what each search reaches, and not for each of `to`.
std::vector<PairCost> CostTable::within_limit(std::span<const VertexId> from,
                                              std::span<const VertexId> to) {
  constexpr auto none = static_cast<std::uint32_t>(-1);
  std::vector<std::uint32_t> first_column(is_wanted_.size(), none);
  std::vector<std::uint32_t> next_column(to.size());  // With the same vertex.
  for (std::uint32_t column = 0; column < to.size(); ++column) {
    next_column[column] = std::exchange(first_column[to[column]], column);
  }
  std::vector<PairCost> rows;
  std::vector<std::uint32_t> columns;
  for (const VertexId start : from) {
    search(start, false);
    columns.clear();
    for (const VertexId vertex : dijkstra_.settled()) {
      if (cost(vertex) == unreachable) continue;
      for (auto at = first_column[vertex]; at != none; at = next_column[at]) columns.push_back(at);
    }
    std::ranges::sort(columns);
    for (const auto column : columns) rows.push_back({start, to[column], cost(to[column])});
    if (rows.size() > most_block_rows && from.size() > 1) {
      throw InputError("one block of the matrix passed the limit of " +
                       std::to_string(most_block_rows) +
                       " rows; lower --limit or raise --partitions");
    }
  }
  return rows;
}

std::vector<PairCost> CostTable::pairs(std::span<const VertexPair> pairs) {
  const auto starts = sorted_mentions(pairs | std::views::transform(&VertexPair::from));
  const auto ends = sorted_mentions(pairs | std::views::transform(&VertexPair::to));
  const bool backward =
      std::ranges::distance(by_vertex(ends)) < std::ranges::distance(by_vertex(starts));
  const auto far_end = backward ? &VertexPair::from : &VertexPair::to;

  std::vector<PairCost> rows(pairs.size());
  std::vector<VertexId> others;
  for (const auto group : by_vertex(backward ? ends : starts)) {
    others.clear();
    for (const auto& [origin, row] : group) others.push_back(pairs[row].*far_end);
    want(others);
    search(group.front().first, backward);
    for (const auto& [origin, row] : group) {
      rows[row] = {pairs[row].from, pairs[row].to, cost(pairs[row].*far_end)};
    }
  }
  return rows;
}

}  // namespace hibana::graph
