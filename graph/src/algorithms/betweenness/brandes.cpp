// Brandes's algorithm. The network is broadcast, and the sources are shared among the partitions.
// What each source adds is rounded to fixed point, so the sums do not depend on the sharing.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

#include "algorithms/betweenness/route_search.hpp"
#include "algorithms/betweenness/wide_real.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/betweenness/atlas.hpp"
#include "hibana/loop/width.hpp"
#include "traffic/flow.hpp"

namespace hibana::graph {
namespace {

using detail::Hop;
using detail::RouteDag;
using detail::RouteMap;
using traffic::Flow;

enum class Of : std::uint8_t { vertices, links };

struct Question {
  RouteMap map;
  std::vector<VertexId> sources;
  Of of;

  /// The fixed point's units in 1. A source adds less to anything than there are vertices.
  [[nodiscard]] double units() const { return std::ldexp(1.0, 62 - std::bit_width(map.size())); }
};

template <class Real>
class Dependencies {
 public:
  explicit Dependencies(const Question& question) : question_(question) {}

  /// Adds one source's part to the totals, by vertex or by step, unless `Real` is too narrow.
  bool add(const RouteDag& dag, Array<Flow>& totals) {
    nodes_.resize(question_.map.size());
    const VertexId* const targets = question_.map.targets.data();
    Node* const nodes = nodes_.data();
    for (const VertexId v : dag.reached) nodes[v] = {Real(0), Real(0)};
    nodes[dag.reached.front()].routes = Real(1);
    for (const Hop hop : dag.hops) nodes[targets[hop.step]].routes += nodes[hop.from].routes;
    if constexpr (std::is_same_v<Real, double>) {
      const auto too_many = [&](VertexId v) { return nodes[v].routes > 0x1p900; };
      if (std::ranges::any_of(dag.reached, too_many)) return false;
    }

    const auto fixed = [units = question_.units()](const Real& share) {
      return static_cast<std::int64_t>(static_cast<double>(share) * units);
    };
    const bool of_links = question_.of == Of::links;
    for (const Hop hop : dag.hops | std::views::reverse) {
      const Node& to = nodes[targets[hop.step]];
      Real each = Real(1) / to.routes;
      each += to.beyond;
      nodes[hop.from].beyond += each;
      if (of_links) totals[hop.step] += fixed(nodes[hop.from].routes * each);
    }
    if (of_links) return true;
    for (const VertexId v : dag.reached.subspan(1)) {
      totals[v] += fixed(nodes[v].routes * nodes[v].beyond);
    }
    return true;
  }

 private:
  struct Node {
    Real routes;  ///< From the source.
    Real beyond;  ///< What each of those routes carries on to other vertices.
  };

  const Question& question_;
  Array<Node> nodes_;
};

std::array<Array<Flow>, 1> add_sources(int part, int parts, const Broadcast<Question>& question) {
  const auto& [map, sources, of] = *question;
  Array<Flow> totals(of == Of::links ? map.targets.size() : map.size(), 0);
  detail::RouteSearch search(map);
  Dependencies<double> usual(*question);
  Dependencies<detail::WideReal> wide(*question);
  for (std::size_t i = part; i < sources.size(); i += parts) {
    const RouteDag dag = search.run(sources[i]);
    if (!usual.add(dag, totals)) wide.add(dag, totals);
  }
  return {std::move(totals)};
}

std::vector<VertexId> choose_sources(const Atlas& atlas, const BetweennessOptions& options) {
  const std::uint64_t vertices = atlas.vertex_count();
  if (options.samples == 0) throw InputError("betweenness needs at least 1 sample");
  if (!options.samples && vertices * atlas.out.steps.size() > most_betweenness_steps) {
    throw InputError(fmt::format(
        "{}: {} searches over {} arcs pass the limit of {} steps; estimate with --samples 1000, "
        "or insist with --samples {}",
        atlas.source, vertices, atlas.out.steps.size(), most_betweenness_steps, vertices));
  }
  std::vector<VertexId> sources(vertices);
  std::ranges::iota(sources, 0U);
  if (options.samples.value_or(vertices) >= vertices) return sources;
  const auto lot = [seed = mix(options.seed)](VertexId v) { return mix(mix(v) ^ seed); };
  std::ranges::nth_element(sources, sources.begin() + *options.samples, {}, lot);
  sources.resize(*options.samples);
  return sources;
}

bool is_undirected(const Atlas& atlas) {
  return std::ranges::any_of(atlas.arcs, [&](const auto& arc) { return atlas.is_two_way(arc); });
}

std::vector<double> measure(Context& context, const Atlas& atlas, const BetweennessOptions& options,
                            Of of) {
  std::vector<VertexId> sources = choose_sources(atlas, options);
  const auto count = std::max<std::size_t>(sources.size(), 1);
  const auto question = context.broadcast(Question{RouteMap::of(atlas), std::move(sources), of});
  const auto parts = static_cast<int>(
      std::min<std::size_t>(count, loop_width(context, context.default_partitions())));
  Array<Flow> totals(of == Of::links ? atlas.links.size() : atlas.vertex_count(), 0);
  for (const auto& part : context.generate(parts, fn<add_sources>, parts, question).collect()) {
    for (std::size_t i = 0; i < part.size(); ++i) {
      totals[of == Of::links ? question->map.links[i] : i] += part[i];
    }
  }

  const double n = atlas.vertex_count();
  const double pairs = std::max((n - 1) * (of == Of::links ? n : n - 2), 1.0);
  const double each_way = is_undirected(atlas) ? 2 : 1;
  const double divisor = question->units() * (options.normalize ? pairs : each_way);
  const double stands_for = n / static_cast<double>(count);
  std::vector<double> values(totals.size());
  std::ranges::transform(totals, values.begin(), [&](Flow total) {
    return traffic::rounded(static_cast<double>(total) * stands_for / divisor);
  });
  return values;
}

}  // namespace

std::vector<double> betweenness(Context& context, const Atlas& atlas,
                                const BetweennessOptions& options) {
  return measure(context, atlas, options, Of::vertices);
}

std::vector<double> link_betweenness(Context& context, const Atlas& atlas,
                                     const BetweennessOptions& options) {
  return measure(context, atlas, options, Of::links);
}

}  // namespace hibana::graph
