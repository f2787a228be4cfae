// The route index. A file of numbers holds 32-bit words, and a vertex is its position from 0.

#include <filesystem>
#include <fstream>
#include <memory>

#include "hibana/graph/atlas/changes.hpp"
#include "hibana/graph/atlas/load.hpp"
#include "hibana/graph/routes/matrix.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

using namespace graph;
using Numbers = std::vector<std::uint32_t>;

Numbers read_numbers(const std::string& path) {
  Numbers numbers(std::filesystem::file_size(path) / sizeof(std::uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(numbers.data()), std::ssize(numbers) * 4);
  return numbers;
}

/// These add up to a figure that changes if any cost is wrong or misplaced.
std::uint32_t digest(const PairCost& row) {
  return static_cast<std::uint32_t>(row.cost == unreachable ? 1 : row.cost) *
         ((2 * (row.from ^ (row.to << 7U))) + 1);
}

std::uint32_t digest_block(const std::vector<PairCost>& block) {
  std::uint32_t sum = 0;
  for (const PairCost& row : block) sum += digest(row);
  return sum;
}

struct Session {
  Context& ctx;
  Atlas atlas = {};
  Broadcast<RouteIndex> index = {};

  Reply network(const Words& words) {
    Notices notices;
    atlas = load_atlas(words.at(0), {.direction = Direction::directed}, notices);
    return {{"vertices", atlas.vertex_count()}, {"links", atlas.links.size()}};
  }

  Reply build(const Words& /*words*/) {
    const Stopwatch watch;
    index = ctx.broadcast(RouteIndex::build(atlas));
    return {{"seconds", watch.seconds()}, {"shortcuts", index->summary().shortcuts}};
  }

  /// Gives every link the cost that a file has for it.
  Reply weights(const Words& words) {
    std::vector<LinkCost> costs;
    for (const std::uint32_t cost : read_numbers(words.at(0))) {
      costs.push_back({static_cast<LinkId>(costs.size()), {cost}});
    }
    const Stopwatch watch;
    Notices notices;
    Atlas changed = index->atlas();
    set_costs(changed, costs, notices);
    index = ctx.broadcast(index->customize(std::move(changed)));
    return {{"seconds", watch.seconds()}};
  }

  Reply pairs(const Words& words, auto find_cost) const {
    const Numbers from = read_numbers(words.at(0));
    const Numbers to = read_numbers(words.at(1));
    IndexQuery query(*index);
    const Stopwatch watch;
    std::uint32_t sum = 0;
    for (std::size_t at = 0; at < from.size(); ++at) {
      sum += digest({from[at], to[at], find_cost(query, from[at], to[at])});
    }
    return {{"seconds", watch.seconds()}, {"digest", sum}};
  }

  Reply costs(const Words& words) const { return pairs(words, std::mem_fn(&IndexQuery::cost)); }

  Reply routes(const Words& words) const {
    return pairs(words, [](IndexQuery& query, VertexId start, VertexId end) {
      const auto route = query.route(start, end);
      return route ? route->cost : unreachable;
    });
  }

  Reply matrix(const Words& words) const {
    const Numbers from = read_numbers(words.at(0));
    const Numbers to = read_numbers(words.at(1));
    const Stopwatch watch;
    const auto sum = cost_matrix(ctx, index, from, to).map(fn<digest_block>).reduce(std::plus{});
    return {{"seconds", watch.seconds()}, {"digest", sum}};
  }
};

}  // namespace

Requests requests(Context& ctx) {
  const auto session = std::make_shared<Session>(ctx);
  const auto bound = [&](auto request) { return std::bind_front(request, session); };
  return {{"network", bound(&Session::network)}, {"build", bound(&Session::build)},
          {"weights", bound(&Session::weights)}, {"costs", bound(&Session::costs)},
          {"routes", bound(&Session::routes)},   {"matrix", bound(&Session::matrix)}};
}

}  // namespace hibana::benchmark
