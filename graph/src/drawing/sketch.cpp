#include "drawing/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

namespace hibana::graph::drawing {

Dot& Dot::operator+=(const Dot& other) {
  if (std::tie(other.standing, vertex) > std::tie(standing, other.vertex)) {
    std::tie(vertex, standing, name, value, label) =
        std::tie(other.vertex, other.standing, other.name, other.value, other.label);
  }
  count += other.count;
  place = {place.x + other.place.x, place.y + other.place.y};
  placed += other.placed;
  return *this;
}

Dot dot_for(VertexId vertex, IdView name, std::uint32_t degree, Position position,
            const VertexValues& values, std::size_t row) {
  Dot dot{.count = 1, .vertex = vertex, .name = name.str()};
  if (std::isfinite(position.x + position.y)) {
    dot.place = position;
    dot.placed = 1;
  }
  if (!values.names.empty()) dot.label = values.names[row].str();
  if (values.numbers.empty()) {
    dot.standing = degree;
  } else if (std::isfinite(values.numbers[row])) {
    dot.standing = dot.value = values.numbers[row];
  }
  return dot;
}

std::uint64_t Bundles::key_of(DotId one, DotId other) {
  return std::uint64_t{std::min(one, other)} << 32 | std::max(one, other);
}

void Bundles::add(Line line) {
  constexpr std::size_t most_lines = 200'000;
  if (grouping_.detail == Detail::whole) {
    lines_.emplace(line.id, line);
    return;
  }
  if (line.from == line.to) return;
  if (line.from > line.to) std::swap(line.from, line.to);
  const auto [place, is_new] = lines_.try_emplace(key_of(line.from, line.to), line);
  if (!is_new) {
    Line& bundle = place->second;
    if (std::tie(line.weight, bundle.id) > std::tie(bundle.weight, line.id))
      std::swap(bundle, line);
    bundle.count += line.count;
  } else if (lines_.size() > most_lines) {
    for (const Line& light : all() | std::views::drop(most_lines / 2)) {
      lines_.erase(key_of(light.from, light.to));
    }
  }
}

std::vector<Line> Bundles::all() const {
  std::vector<Line> lines(std::from_range, lines_ | std::views::values);
  const auto rank = [&](const Line& line) {
    if (grouping_.detail == Detail::whole) return std::tuple(false, 0.0, 0U, line.id);
    return std::tuple(line.to >= grouping_.kept.size(), -line.weight, ~line.count, line.id);
  };
  std::ranges::sort(lines, {}, rank);
  return lines;
}

std::vector<Line> Bundles::heaviest() const {
  constexpr int for_each_dot = 3;
  std::vector<Line> lines = all();
  if (grouping_.detail == Detail::whole || lines.size() <= for_each_dot * grouping_.dots()) {
    return lines;
  }
  std::vector<int> seen(grouping_.dots());
  std::vector<Line> chosen;
  for (const Line& line : lines) {
    const int place = std::min(seen[line.from]++, seen[line.to]++);
    if (place < for_each_dot || line.to < grouping_.kept.size()) chosen.push_back(line);
  }
  return chosen;
}

RouteStops::RouteStops(std::span<const DrawnRoute> routes) {
  constexpr std::size_t most_routes = 8;
  constexpr std::size_t most_stops = 4000;  // No route of a whole drawing has more.
  for (const DrawnRoute& route : routes | std::views::take(most_routes)) {
    const std::size_t size = route.vertices.size();
    const std::size_t stops = std::min(size, most_stops);
    for (std::size_t i = 0; i < stops; ++i) {
      names.push_back(route.vertices[i == 0 ? 0 : i * (size - 1) / (stops - 1)].view());
    }
    ends.push_back(names.size());
  }
}

std::vector<std::size_t> RouteStops::notable() const {
  constexpr std::size_t few = 40;
  if (names.size() > few) return {0, ends.front() - 1};
  return {std::from_range, std::views::iota(0UZ, names.size())};
}

}  // namespace hibana::graph::drawing
