// Contracting a node joins its remaining neighbours to each other. It is enough to hand them to the
// first of them to be contracted, which is the node's parent in the elimination tree.

#include <algorithm>
#include <numeric>
#include <ranges>

#include "hibana/errors.hpp"
#include "index/dissection.hpp"
#include "index/hierarchy.hpp"

namespace hibana::graph::cch {
namespace {

constexpr std::uint64_t most_arcs = std::uint64_t{1} << 29;
constexpr std::uint64_t shortcuts_per_arc = 32;

/// Nothing leads into a zone's departure or out of its arrival, so no route can pass through.
NodeId number_nodes(const Atlas& atlas, Hierarchy& hierarchy) {
  NodeId count = 0;
  for (const std::uint8_t zone : atlas.zones) {
    hierarchy.departures.push_back(zone != 0 ? count++ : count);
    hierarchy.arrivals.push_back(count++);
  }
  return count;
}

Topology topology_of(const Atlas& atlas, const Hierarchy& hierarchy, NodeId count) {
  const auto for_each_end = [&](auto visit) {
    for (const AtlasArc& arc : atlas.arcs) {
      visit(hierarchy.departures[arc.from], hierarchy.arrivals[arc.to]);
      visit(hierarchy.arrivals[arc.to], hierarchy.departures[arc.from]);
    }
  };
  Topology repeated{.starts = std::vector<std::uint32_t>(count + 1)};
  for_each_end([&](NodeId node, NodeId) { ++repeated.starts[node]; });
  std::inclusive_scan(repeated.starts.begin(), repeated.starts.end(), repeated.starts.begin());
  repeated.neighbours.resize(repeated.starts.back());
  for_each_end(
      [&](NodeId node, NodeId other) { repeated.neighbours[--repeated.starts[node]] = other; });

  Topology graph;
  graph.neighbours.reserve(repeated.neighbours.size());
  std::vector<NodeId> joined(count, no_node);
  for (NodeId node = 0; node < count; ++node) {
    joined[node] = node;
    for (const NodeId other : repeated[node]) {
      if (std::exchange(joined[other], node) != node) graph.neighbours.push_back(other);
    }
    graph.end_node();
  }
  return graph;
}

/// Liu's method. `roots` leads from each contracted node towards the root of its tree so far.
std::vector<NodeId> find_parents(const Topology& graph, const std::vector<NodeId>& order) {
  std::vector<NodeId> parents(order.size(), no_node);
  std::vector<NodeId> roots(order.size(), no_node);
  for (const NodeId node : order) {
    roots[node] = node;
    for (NodeId at : graph[node]) {
      while (roots[at] != no_node && roots[at] != node) {
        const NodeId next = std::exchange(roots[at], node);
        if (next == at) parents[at] = node;
        at = next;
      }
    }
  }
  return parents;
}

/// The elimination tree in preorder.
struct Preorder {
  std::vector<NodeId> places;  ///< Of each node.
  std::vector<NodeId> nodes;   ///< At each place.
  std::vector<NodeId> sizes;   ///< Of each node's subtree.
};

Preorder arrange(const std::vector<NodeId>& parents, const std::vector<NodeId>& order) {
  const std::size_t count = order.size();
  Preorder tree{std::vector<NodeId>(count), std::vector<NodeId>(count),
                std::vector<NodeId>(count, 1)};
  std::vector<NodeId> largest(count, no_node);
  for (const NodeId node : order) {
    const NodeId parent = parents[node];
    if (parent == no_node) continue;
    tree.sizes[parent] += tree.sizes[node];
    NodeId& child = largest[parent];
    if (child == no_node || tree.sizes[node] > tree.sizes[child]) child = node;
  }
  // The other children fill their parent's range from its end.
  std::vector<NodeId> ends(count);
  auto forest_end = static_cast<NodeId>(count);
  for (const NodeId node : order | std::views::reverse) {
    const NodeId parent = parents[node];
    const NodeId place = parent == no_node         ? forest_end -= tree.sizes[node]
                         : largest[parent] == node ? tree.places[parent] + 1
                                                   : ends[parent] -= tree.sizes[node];
    tree.nodes[tree.places[node] = place] = node;
    ends[node] = place + tree.sizes[node];
  }
  return tree;
}

/// False past either limit. It works from the last node back, and then turns the lists round.
bool add_shortcuts(const Topology& graph, const Preorder& tree, std::uint64_t most_width,
                   std::uint64_t most_shortcuts, Hierarchy& hierarchy) {
  Array<NodeId>& heads = hierarchy.heads;
  Array<std::uint32_t>& ends = hierarchy.starts;
  ends.assign(graph.size() + 1, 0);
  std::vector<NodeId> joined(graph.size(), no_node);
  std::vector<NodeId> found;
  for (NodeId place = graph.size(); place-- > 0;) {
    found.clear();
    const auto join = [&](NodeId head) {
      if (head < place && std::exchange(joined[head], place) != place) found.push_back(head);
    };
    const NodeId node = tree.nodes[place];
    for (NodeId child = place + 1; child < place + tree.sizes[node];
         child += tree.sizes[tree.nodes[child]]) {
      for (std::uint32_t arc = ends[child + 1]; arc < ends[child]; ++arc) join(heads[arc]);
    }
    for (const NodeId other : graph[node]) join(tree.places[other]);
    if (found.size() > most_width || heads.size() + found.size() > most_shortcuts) return false;
    if (!std::ranges::is_sorted(found, std::greater{})) std::ranges::sort(found, std::greater{});
    heads.insert(heads.end(), found.begin(), found.end());
    ends[place] = heads.size();
  }
  std::ranges::reverse(heads);
  for (std::uint32_t& end : ends) end = heads.size() - end;
  return true;
}

}  // namespace

Hierarchy contract(const Atlas& atlas, const IndexOptions& options) {
  if (atlas.arcs.size() > most_arcs) {
    throw InputError(atlas.source + ": an index takes at most " + std::to_string(most_arcs) +
                     " directions of links");
  }
  const std::uint64_t width = options.most_width;
  const std::uint64_t most_shortcuts = std::min<std::uint64_t>(
      std::max(width * width, shortcuts_per_arc * atlas.arcs.size()), no_node);
  Hierarchy hierarchy;
  const Topology graph = topology_of(atlas, hierarchy, number_nodes(atlas, hierarchy));
  if (const auto order = dissect(graph, options)) {
    const Preorder tree = arrange(find_parents(graph, *order), *order);
    for (NodeId& node : hierarchy.departures) node = tree.places[node];
    for (NodeId& node : hierarchy.arrivals) node = tree.places[node];
    if (add_shortcuts(graph, tree, width, most_shortcuts, hierarchy) && describe_tree(hierarchy)) {
      return hierarchy;
    }
  }
  throw InputError(atlas.source + ": the network has no small separators, so its index would " +
                   "pass the limit of a width of " + std::to_string(width) + " or " +
                   std::to_string(most_shortcuts) +
                   " shortcuts; ask the network itself, or raise --max-width");
}

}  // namespace hibana::graph::cch
