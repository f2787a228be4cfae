// Tarjan's depth-first search, with one number for each vertex as in Pearce's version, and on a
// stack of its own because roads make it very deep.

#include "algorithms/tarjan.hpp"

#include <algorithm>
#include <utility>

namespace hibana::graph::detail {
namespace {

struct Visit {
  LocalId vertex;
  std::uint32_t edge;
  std::uint32_t end;
  std::uint32_t low;  ///< The least state that the vertex is known to reach.
};

}  // namespace

LocalComponents find_local_components(operators::Wiring graph) {
  const Topology& topology = graph.topology;
  // 0 until the vertex is seen; then at most its position in `waiting`, from 1; and at last the
  // complement of its component, which is above any position and so lowers nothing.
  Array<std::uint32_t> state(topology.owned, 0);
  state.resize(topology.size(), ~0U);
  Array<LocalId> waiting(topology.owned);
  Array<Visit> path(topology.owned);
  std::uint32_t height = 0;
  std::uint32_t depth = 0;
  std::uint32_t count = 0;
  const auto enter = [&](LocalId v) {
    waiting[height++] = v;
    state[v] = height;
    return Visit{v, topology.vertices[v].first_edge, topology.vertices[v + 1].first_edge, height};
  };

  for (LocalId root = 0; root < topology.owned; ++root) {
    if (state[root] != 0) continue;
    for (Visit at = enter(root);;) {
      for (; at.edge != at.end && state[graph.to(at.edge)] != 0; ++at.edge) {
        at.low = std::min(at.low, state[graph.to(at.edge)]);
      }
      if (at.edge != at.end) {
        path[depth++] = at;  // It comes back to the same edge, and takes the child's state then.
        at = enter(graph.to(at.edge));
        continue;
      }
      if (at.low == std::exchange(state[at.vertex], at.low)) {
        while (height >= at.low) state[waiting[--height]] = ~count;
        ++count;
      }
      if (depth == 0) break;
      at = path[--depth];
    }
  }
  state.resize(topology.owned);
  for (std::uint32_t& component : state) component = ~component;
  return {.of = std::move(state), .count = count};
}

}  // namespace hibana::graph::detail
