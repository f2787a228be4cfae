// Routers stand near the points of a grid, 100 km apart, and are numbered along a path that snakes
// through its rows. That path is closed into a ring, so that no one failure splits the network.
// Rungs join the rows, and express cables join hubs. A cable costs its length in km.
#include <cmath>

#include "blocks.hpp"

namespace hibana::datasets {
namespace {

constexpr double spacing_km = 100;
constexpr std::uint64_t hub_spacing = 4;

class Map {
 public:
  explicit Map(const Options& options)
      : seed_(options.seed),
        side_(static_cast<std::uint64_t>(std::ceil(std::sqrt(options.size)))) {}

  std::uint64_t side() const { return side_; }
  std::uint64_t row(std::uint64_t router) const { return router / side_; }
  std::uint64_t column(std::uint64_t router) const { return snake(row(router), router % side_); }
  std::uint64_t router_at(std::uint64_t y, std::uint64_t x) const {
    return y * side_ + snake(y, x);
  }

  std::uint32_t kilometres(std::uint64_t a, std::uint64_t b) const {
    const Place from = place(a);
    const Place to = place(b);
    return static_cast<std::uint32_t>(spacing_km * std::hypot(from.x - to.x, from.y - to.y));
  }

 private:
  struct Place {
    double x;
    double y;
  };

  std::uint64_t snake(std::uint64_t y, std::uint64_t x) const {
    return y % 2 == 0 ? x : side_ - 1 - x;
  }

  Place place(std::uint64_t router) const {
    Random random(seed_, Purpose::place, router);
    return {static_cast<double>(column(router)) + 0.7 * random.uniform(),
            static_cast<double>(row(router)) + 0.7 * random.uniform()};
  }

  std::uint64_t seed_;
  std::uint64_t side_;
};

std::vector<Link> cables_of(const Block& routers, const Options& options) {
  const Map map(options);
  const Renumbering renumber(options.size, options);
  std::vector<Link> links;
  for (std::uint64_t from = routers.first; from < routers.first + routers.count; ++from) {
    const auto join = [&](std::uint64_t to) {
      links.push_back({renumber(from), renumber(to), map.kilometres(from, to)});
    };
    const auto add = [&](std::uint64_t to) {
      const bool on_ring = to == from + 1 || to == from + options.size - 1;
      if (to < options.size && !on_ring) join(to);
    };
    join((from + 1) % options.size);
    const std::uint64_t row = map.row(from);
    const std::uint64_t column = map.column(from);
    if (Random(options.seed, Purpose::link, from).uniform() < 0.4)
      add(map.router_at(row + 1, column));
    if (row % hub_spacing == 0 && column % hub_spacing == 0) {
      if (column + hub_spacing < map.side()) add(map.router_at(row, column + hub_spacing));
      add(map.router_at(row + hub_spacing, column));
    }
  }
  return links;
}

}  // namespace

Dataset<Link> backbone(Context& ctx, const Options& options) {
  check_size(options, 3, most_vertices, "routers");
  return deal(ctx, cut(options.size, 1 << 16)).flat_map(fn<cables_of>, options);
}

}  // namespace hibana::datasets
