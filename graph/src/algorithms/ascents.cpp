#include "algorithms/ascents.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace hibana::graph::detail {
namespace {

/// A degree, a place, and two bits for the directions in which an edge runs.
using Key = std::uint64_t;
constexpr Key outward = 1;
constexpr Key inward = 2;
constexpr Key mutual = outward | inward;

Array<Key> keys_of(const Array<std::uint32_t>& degrees, const Array<Place>& place_of) {
  Array<Key> keys(degrees.size());
  for (std::size_t v = 0; v < keys.size(); ++v) {
    keys[v] = std::min<Key>(degrees[v], (1U << 30U) - 1) << 34U | Key{place_of[v]} << 2U;
  }
  return keys;
}

}  // namespace

Lists<Ascent> find_ascents(operators::Wiring graph, const Topology* directed,
                           const Array<std::uint32_t>& degrees, const Array<Place>& place_of,
                           const LocalIndex& index) {
  const Array<Key> keys = keys_of(degrees, place_of);
  const LocalId owned = graph.topology.owned;
  Lists<Ascent> ascents;
  ascents.starts.reserve(std::size_t{owned} + 1);
  ascents.items.reserve(graph.edges());
  Array<Key> later;
  for (LocalId v = 0; v < owned; ++v) {
    const std::uint32_t first = graph.topology.vertices[v].first_edge;
    const std::size_t degree = graph.topology.degree(v);
    if (later.size() < degree) later.resize(2 * degree);
    const std::size_t own_edges = directed != nullptr ? directed->degree(v) : 0;
    const Key own_key = keys[v];
    Key* end = later.data();
    for (std::uint32_t i = 0; i < degree; ++i) {
      const Key key = keys[graph.to(first + i)];
      *end = key | (i < own_edges ? outward : inward);
      end += key > own_key ? 1 : 0;
    }
    boost::sort::pdqsort_branchless(later.data(), end);
    for (const Key* at = later.data(); at != end;) {
      Key key = *at++;
      while (at != end && (*at ^ key) <= mutual) key |= *at++;
      ascents.items.emplace_back(index[static_cast<Place>(key >> 2U)], (key & mutual) == mutual);
    }
    ascents.end_list();
  }
  return ascents;
}

}  // namespace hibana::graph::detail
