// R-MAT with the Graph 500 probabilities: each pair of ends comes from descending the adjacency
// matrix into one quadrant after another. One exchange then groups the links by their start.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "blocks.hpp"
#include "hibana/array.hpp"
#include "hibana/loop.hpp"

namespace hibana::datasets {
namespace {

constexpr std::uint64_t pairs_per_vertex = 8;

Link draw_link(Random random, int scale, const Permutation& ids) {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  for (int level = 0; level < scale; ++level) {
    const std::uint32_t percent = random.below(100);
    const int quadrant = int{percent >= 57} + int{percent >= 76} + int{percent >= 95};
    from = 2 * from + quadrant / 2;
    to = 2 * to + quadrant % 2;
  }
  return {ids(from), ids(to), 1 + random.below(255)};
}

/// A counting sort of links that start in [first, end). It keeps the order in which they were
/// drawn, which no layout changes.
Array<Link> group_by_start(const std::vector<Array<Link>>& parts, std::uint64_t first,
                           std::uint64_t end) {
  Array<std::uint64_t> next(end - first + 1, 0);
  for (const Array<Link>& part : parts) {
    for (const Link& link : part) ++next[link.from - first + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  Array<Link> links(next.back());
  for (const Array<Link>& part : parts) {
    for (const Link& link : part) links[next[link.from - first]++] = link;
  }
  return links;
}

Rounds<Array<Link>> draw_and_group(Peer& peer, int scale, std::uint64_t seed) {
  const std::uint64_t vertices = std::uint64_t{1} << scale;
  const std::uint64_t share = (vertices - 1) / peer.count() + 1;
  const std::uint64_t first = std::min(share * peer.index(), vertices);
  const std::uint64_t end = std::min(first + share, vertices);
  // At its peak a partition holds both directions of its pairs twice.
  peer.require_memory(4 * pairs_per_vertex * (end - first) * sizeof(Link), "a social network");

  const Permutation ids(vertices, Random(seed, Purpose::ids));
  std::vector<Array<Link>> outgoing(peer.count());
  for (std::uint64_t pair = first * pairs_per_vertex; pair < end * pairs_per_vertex; ++pair) {
    const Link link = draw_link(Random(seed, Purpose::link, pair), scale, ids);
    outgoing[link.from / share].push_back(link);
    outgoing[link.to / share].push_back({link.to, link.from, link.cost});
  }
  co_return group_by_start(co_await peer.exchange(std::move(outgoing)), first, end);
}

}  // namespace

Dataset<Link> social(Context& ctx, const Options& options) {
  check_size(options, 2, most_vertices, "vertices");
  const auto scale = static_cast<int>(std::lround(std::log2(options.size)));
  const int partitions = partitions_for(ctx, std::size_t{1} << std::clamp(scale - 16, 0, 8));
  return resident_loop(ctx, partitions, fn<draw_and_group>, scale, options.seed)
      .flat_map([](const Array<Link>& links) { return links; });
}

}  // namespace hibana::datasets
