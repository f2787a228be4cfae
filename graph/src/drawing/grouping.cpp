#include "drawing/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "hibana/graph/drawing.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph {

bool is_drawn_whole(std::uint64_t vertices, std::uint64_t links) {
  return vertices <= 1000 && links <= 4000;
}

namespace drawing {
namespace {

/// Coordinates spare the browser a layout, so it can draw this many times as much.
constexpr std::uint64_t gain_from_coordinates = 4;
constexpr double most_squares = 7000;
constexpr std::size_t most_seeds = 250;
constexpr std::size_t most_kept = 120;

void admit(std::vector<Seeds::Seed>& heap, const Seeds::Seed& seed) {
  if (heap.size() == most_seeds && seed.draw >= heap.front().draw) return;
  heap.push_back(seed);
  std::ranges::push_heap(heap, {}, &Seeds::Seed::draw);
  if (heap.size() <= most_seeds) return;
  std::ranges::pop_heap(heap, {}, &Seeds::Seed::draw);
  heap.pop_back();
}

}  // namespace

Bounds Bounds::of(std::span<const Position> positions) {
  Bounds bounds;
  for (const Position& at : positions) {
    if (std::isfinite(at.x + at.y)) bounds += {at, at, 1};
  }
  return bounds;
}

Bounds& Bounds::operator+=(const Bounds& other) {
  low = {std::fmin(low.x, other.low.x), std::fmin(low.y, other.low.y)};
  high = {std::fmax(high.x, other.high.x), std::fmax(high.y, other.high.y)};
  known += other.known;
  return *this;
}

bool Bounds::in_degrees() const {
  return low.x >= -180 && high.x <= 180 && low.y > -90 && high.y < 90;
}

double Bounds::stretch() const {
  return in_degrees() ? std::cos((low.y + high.y) / 2 * std::numbers::pi / 180) : 1;
}

void Seeds::offer(VertexId vertex, std::uint32_t degree) {
  if (degree == 0) return;
  const double uniform = static_cast<double>((mix(vertex + 1ULL) >> 11) + 1) * 0x1p-53;
  admit(heap, {uniform / degree / degree, degree, vertex});
}

Seeds& Seeds::operator+=(const Seeds& other) {
  for (const Seed& seed : other.heap) admit(heap, seed);
  return *this;
}

std::vector<VertexId> Seeds::chosen() const {
  std::vector<Seed> seeds = heap;
  std::ranges::sort(seeds, {},
                    [](const Seed& seed) { return std::pair(seed.degree, seed.vertex); });
  return {std::from_range, seeds | std::views::transform(&Seed::vertex)};
}

Grouping Grouping::choose(std::uint64_t vertices, std::uint64_t links, const Bounds& bounds,
                          std::span<const VertexId> notable) {
  const double width = (bounds.high.x - bounds.low.x) * bounds.stretch();
  const double height = bounds.high.y - bounds.low.y;
  Grouping grouping{.by_coordinates = 2 * bounds.known >= vertices && std::isnormal(width + height),
                    .bounds = bounds};
  const std::uint64_t gain = grouping.by_coordinates ? gain_from_coordinates : 1;
  if (is_drawn_whole((vertices + gain - 1) / gain, (links + gain - 1) / gain)) {
    grouping.groups = static_cast<std::uint32_t>(vertices);
    return grouping;
  }

  for (const VertexId vertex : notable) {
    if (grouping.kept.size() == most_kept) break;
    if (!std::ranges::contains(grouping.kept, vertex)) grouping.kept.push_back(vertex);
  }
  std::ranges::sort(grouping.kept);
  grouping.detail = grouping.by_coordinates ? Detail::squares : Detail::clusters;
  grouping.groups = most_seeds;
  if (grouping.by_coordinates) {
    constexpr double longest_row = 200;
    grouping.side = std::max(std::sqrt(width) * std::sqrt(height / most_squares),
                             std::max(width, height) / longest_row);
    grouping.columns = static_cast<std::uint32_t>(width / grouping.side) + 1;
    grouping.groups = grouping.columns * (static_cast<std::uint32_t>(height / grouping.side) + 1);
  }
  return grouping;
}

GroupId Grouping::square_of(const Position& position) const {
  if (!std::isfinite(position.x + position.y)) return no_group;
  const auto column = static_cast<GroupId>((position.x - bounds.low.x) * bounds.stretch() / side);
  return (static_cast<GroupId>((position.y - bounds.low.y) / side) * columns) + column;
}

DotId Grouping::dot_of(VertexId vertex, GroupId group) const {
  if (detail == Detail::whole) return vertex;
  const auto found = std::ranges::lower_bound(kept, vertex);
  if (found != kept.end() && *found == vertex) return static_cast<DotId>(found - kept.begin());
  return static_cast<DotId>(kept.size()) + std::min(group, groups);
}

}  // namespace drawing
}  // namespace hibana::graph
