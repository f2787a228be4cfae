#include "hibana/graph/atlas/cost_rows.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph {
namespace {

std::uint64_t key(VertexPair ends) { return std::uint64_t{ends.from} << 32U | ends.to; }

/// The rows that fit the same links.
struct Mentions {
  std::uint32_t rows = 0;
  std::uint32_t links = 0;
};

}  // namespace

struct CostRows::State {
  State(const Atlas& network, bool by_ends)
      : atlas(network),
        have_ends(by_ends),
        first(atlas.arcs.size()),
        next(atlas.arcs.size()),
        mentions(atlas.links.size()) {
    for (auto id = static_cast<ArcId>(atlas.arcs.size()); id-- > 0;) {
      const AtlasArc& arc = atlas.arcs[id];
      if (!have_ends && atlas.links[arc.link].arc != id) continue;
      const std::uint64_t own =
          have_ends ? key({arc.from, arc.to}) : hash_bytes(atlas.link_name(arc.link));
      next[id] = std::exchange(first.try_emplace(own, no_arc).first->second, id);
    }
  }

  /// Ascending, and valid until the next call.
  std::span<const LinkId> find(VertexPair ends, std::string_view name) {
    const auto head = first.find(have_ends ? key(ends) : hash_bytes(name));
    found.clear();
    for (ArcId id = head == first.end() ? no_arc : head->second; id != no_arc; id = next[id]) {
      const LinkId link = atlas.arcs[id].link;
      if (name.empty() || atlas.link_name(link) == name) found.push_back(link);
    }
    return found;
  }

  const Atlas& atlas;
  bool have_ends;
  boost::unordered_flat_map<std::uint64_t, ArcId> first;
  std::vector<ArcId> next;         // With the same key.
  std::vector<Mentions> mentions;  // By the first of their links.
  std::vector<LinkId> found;
  std::vector<LinkCost> costs;
};

CostRows::CostRows(const Atlas& atlas, bool have_ends)
    : state_(std::make_unique<State>(atlas, have_ends)) {}

CostRows::~CostRows() = default;

std::optional<std::string> CostRows::check(VertexPair ends, std::string_view name) {
  if (!state_->find(ends, name).empty()) return std::nullopt;
  const Atlas& atlas = state_->atlas;
  std::string fault = "in " + atlas.source + ", there is no link";
  if (!name.empty() || !state_->have_ends) fault += " " + excerpt(name);
  if (!state_->have_ends) return fault;
  return fault + " from " + atlas.name(ends.from).str() + " to " + atlas.name(ends.to).str();
}

void CostRows::add(VertexPair ends, std::string_view name, Decimal cost) {
  const auto links = state_->find(ends, name);
  Mentions& seen = state_->mentions[links[0]];
  seen.links = links.size();
  const std::size_t count = seen.rows == 0 ? links.size() : 1;
  for (const LinkId link : links | std::views::drop(seen.rows++) | std::views::take(count)) {
    state_->costs.push_back({link, cost});
  }
}

std::vector<LinkCost> CostRows::finish(const std::string& source, Notices& notices) {
  const Atlas& atlas = state_->atlas;
  for (const auto [link, seen] : std::views::enumerate(state_->mentions)) {
    if (seen.rows <= 1 || seen.rows == seen.links) continue;
    const AtlasArc& arc = atlas.arcs[atlas.links[link].arc];
    throw InputError(source + ": " + std::to_string(seen.rows) + " rows fit link " +
                     atlas.link_name(arc.link) + ", from " + atlas.name(arc.from).str() + " to " +
                     atlas.name(arc.to).str() + "; give one row" +
                     (seen.links > 1 ? ", or one for each parallel link" : ""));
  }
  if (state_->costs.empty()) notices.push_back(source + ": has no rows, so no cost changes");
  return std::move(state_->costs);
}

}  // namespace hibana::graph
