// A street grid. Every 16th street is an arterial and every 128th a motorway: those are whole, and
// 2 and 4 times as fast. Of the other streets, 62% of the blocks exist. As in real road files,
// junctions are numbered district by district, in no order inside a district.
#include <algorithm>
#include <cmath>
#include <optional>

#include "blocks.hpp"

namespace hibana::datasets {
namespace {

struct Junction {
  std::uint64_t row;
  std::uint64_t column;
};

class Grid {
 public:
  explicit Grid(const Options& options)
      : seed_(options.seed), side_(static_cast<std::uint64_t>(std::sqrt(options.size))) {}

  std::uint64_t side() const { return side_; }
  std::uint64_t junctions() const { return side_ * side_; }

  std::uint64_t id_of(Junction at) const {
    const District home = district_of(at);
    const std::uint64_t inside = (at.row - home.corner.row) * home.width + at.column % span;
    return home.first_id + home.order(inside);
  }

  Junction junction_of(std::uint64_t id) const {
    const std::uint64_t top = id / (span * side_) * span;
    const District home = district_of({top, (id - top * side_) / (extent(top) * span) * span});
    const std::uint64_t inside = home.order.inverse(id - home.first_id);
    return {top + inside / home.width, home.corner.column + inside % home.width};
  }

  /// The cost of the street that leaves a junction to the east, or else south, if there is one.
  std::optional<std::uint32_t> street(Junction at, bool east) const {
    const std::uint64_t line = east ? at.row : at.column;
    const int speed = line % 128 == 0 ? 4 : line % 16 == 0 ? 2 : 1;
    Random random(seed_, Purpose::link, (at.row * side_ + at.column) * 2 + east);
    if (speed == 1 && random.uniform() >= 0.62) return std::nullopt;
    return static_cast<std::uint32_t>(random.lognormal(7, 0.6) / speed) + 1;
  }

 private:
  static constexpr std::uint64_t span = 64;  // of a district

  struct District {
    Junction corner;
    std::uint64_t width;
    std::uint64_t first_id;
    Permutation order;
  };

  /// Districts at the far edges are smaller.
  std::uint64_t extent(std::uint64_t start) const { return std::min(span, side_ - start); }

  District district_of(Junction at) const {
    const Junction corner{at.row / span * span, at.column / span * span};
    const std::uint64_t height = extent(corner.row);
    const std::uint64_t width = extent(corner.column);
    const std::uint64_t first_id = corner.row * side_ + corner.column * height;
    return {corner, width, first_id, {height * width, Random(seed_, Purpose::district, first_id)}};
  }

  std::uint64_t seed_;
  std::uint64_t side_;
};

std::vector<Link> streets_of(const Block& ids, const Options& options) {
  const Grid grid(options);
  const Renumbering renumber(grid.junctions(), options);
  std::vector<Link> links;
  for (std::uint64_t id = ids.first; id < ids.first + ids.count; ++id) {
    const auto add = [&](Junction to, std::optional<std::uint32_t> cost) {
      if (cost) links.push_back({renumber(id), renumber(grid.id_of(to)), *cost});
    };
    const Junction at = grid.junction_of(id);
    const Junction west{at.row, at.column - 1};
    const Junction north{at.row - 1, at.column};
    if (at.column + 1 < grid.side()) add({at.row, at.column + 1}, grid.street(at, true));
    if (at.row + 1 < grid.side()) add({at.row + 1, at.column}, grid.street(at, false));
    if (at.column > 0) add(west, grid.street(west, true));
    if (at.row > 0) add(north, grid.street(north, false));
  }
  return links;
}

}  // namespace

Dataset<Link> road(Context& ctx, const Options& options) {
  check_size(options, 4, most_vertices, "junctions");
  return deal(ctx, cut(Grid(options).junctions(), 1 << 16)).flat_map(fn<streets_of>, options);
}

}  // namespace hibana::datasets
