#include "hibana/graph/operators/saved_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <ranges>

#include "hibana/errors.hpp"
#include "operators/ownership.hpp"
#include "storage/columns.hpp"

namespace hibana::graph {
namespace {

constexpr std::uint64_t version = 1;

}  // namespace

void write_stamp(BinaryWriter& out, std::uint64_t stamp) {
  out.count(version);
  write_binary(out, stamp);
}

std::uint64_t read_stamp(BinaryReader& in) {
  if (const std::uint64_t stored = in.count(); stored != version) {
    in.fail(fmt::format("has graph format {}, and this Hibana reads format {}; upgrade Hibana",
                        stored, version));
  }
  return read_binary<std::uint64_t>(in);
}

void require_stamp(BinaryReader& in, std::uint64_t stamp) {
  if (read_stamp(in) != stamp) in.fail("was not saved with the rest of its folder; save it again");
}

void write_ids(BinaryWriter& out, const IdList& ids) {
  out.count(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const IdView id = ids[i];
    out.count(id.is_number() ? zigzag(id.number()) + 1 : 0);
    if (!id.is_number()) out.text(id.text());
  }
}

IdList read_ids(BinaryReader& in) {
  IdList ids;
  const std::size_t size = in.length();
  ids.entries.reserve(size);
  while (ids.size() < size) {
    const std::uint64_t code = in.count();
    if (code > zigzag(IdView::largest_number) + 1) in.fail();
    ids.push_back(code == 0 ? IdView(in.text()) : IdView::of_number(unzigzag(code - 1)));
  }
  return ids;
}

namespace operators {
namespace {

/// Whether `starts` cuts something into `parts` runs.
bool is_cut(const std::vector<std::uint32_t>& starts, std::size_t parts) {
  return starts.size() == parts + 1 && std::ranges::is_sorted(starts);
}

IdDirectory read_names(BinaryReader& in, std::size_t part, std::size_t parts) {
  IdDirectory names{read_binary<std::vector<std::uint32_t>>(in), static_cast<std::uint32_t>(part),
                    read_binary<std::optional<std::uint32_t>>(in), read_ids(in)};
  if (!is_cut(names.starts, parts) || names.starts[0] != 0) in.fail();
  if (names.names.size() != (names.first_number ? 0 : names.own_count())) in.fail();
  return names;
}

void read_vertices(BinaryReader& in, Topology& topology) {
  const std::size_t size = in.length();
  if (size != topology.size()) in.fail();
  const std::size_t edges = in.length();
  if (edges >= no_link) in.fail();
  topology.vertices.assign(size + 1, {static_cast<std::uint32_t>(edges), no_vertex});
  std::uint64_t first_edge = 0;
  for (LocalId v = 0; v < size; ++v) {
    topology.vertices[v] = {static_cast<std::uint32_t>(first_edge), read_binary<VertexId>(in)};
    if (topology.vertices[v].id >= topology.names.total()) in.fail();
    if (v < topology.owned) first_edge += read_binary<std::uint32_t>(in);
  }
  if (first_edge != edges) in.fail();
}

struct PartFacts {
  LocalId owned;
  std::vector<std::uint32_t> name_starts;
  std::optional<std::uint32_t> first_number;
  Direction direction;
  bool negative_values;
};

}  // namespace

std::uint64_t new_stamp() {
  std::random_device random;
  return std::uint64_t{random()} << 32U | random();
}

SavedGraph plan_saved_graph(const std::string& folder, std::string shape) {
  SavedGraph saved{.files = hibana::detail::plan_binary(folder, shape), .shape = std::move(shape)};
  BinaryReader first(saved.files.front(), saved.shape);
  if (first.heading().parts != saved.files.size())
    throw InputError(folder + ": is not the whole of one saved graph; name its folder");
  saved.stamp = read_stamp(first);
  return saved;
}

void write_topology(BinaryWriter& out, const Topology& topology, std::uint64_t stamp) {
  write_stamp(out, stamp);
  write_binary(out, has_cables(topology));
  write_binary(out, topology.names.starts);
  write_binary(out, topology.names.first_number);
  write_ids(out, topology.names.names);
  write_binary(out, topology.mirror_starts);
  write_binary(out, topology.mirror_homes);
  out.count(topology.size());
  out.count(topology.vertices.back().first_edge);
  for (LocalId v = 0; v < topology.size(); ++v) {
    write_binary(out, topology.vertices[v].id);
    if (v < topology.owned) write_binary(out, topology.degree(v));
  }
}

Topology read_topology(BinaryReader& in, const SavedGraph& saved, std::size_t part) {
  require_stamp(in, saved.stamp);
  Topology topology;
  topology.summary.direction = read_binary<bool>(in) ? Direction::undirected : Direction::directed;
  topology.names = read_names(in, part, saved.files.size());
  topology.summary.vertices = topology.names.total();
  topology.mirror_starts = read_binary<std::vector<LocalId>>(in);
  if (!is_cut(topology.mirror_starts, saved.files.size())) in.fail();
  if (topology.mirror_starts[part] != topology.mirror_starts[part + 1]) in.fail();
  topology.owned = topology.mirror_starts.front();
  topology.mirror_homes = read_binary<Array<LocalId>>(in);
  if (topology.mirror_homes.size() != topology.size() - topology.owned) in.fail();
  read_vertices(in, topology);
  return topology;
}

Rounds<GraphSummary> join_parts(Peer& peer, Wiring wiring, const SavedGraph& saved) {
  const Topology& topology = wiring.topology;
  GraphSummary summary = co_await summary_of(peer, wiring, topology.summary.direction);
  PartFacts own{topology.owned, topology.names.starts, topology.names.first_number,
                topology.summary.direction, topology.summary.negative_values};
  const auto parts = co_await peer.all_gather(std::move(own));
  bool fits = summary.vertices == topology.names.total();
  for (std::size_t p = 0; p < parts.size(); ++p) {
    summary.negative_values |= parts[p]->negative_values;
    fits &= parts[p]->name_starts == topology.names.starts &&
            parts[p]->first_number == topology.names.first_number &&
            parts[p]->direction == summary.direction;
    for (LocalId v = topology.mirror_starts[p]; v < topology.mirror_starts[p + 1]; ++v)
      fits &= topology.home_of(v) < parts[p]->owned;
  }
  const std::string damaged = saved.files[peer.index()].name + ": the file is damaged";
  if (!fits) throw InputError(damaged);

  const auto ids = topology.vertices | std::views::take(topology.size()) |
                   std::views::transform(&Topology::Vertex::id);
  Array<VertexId> owned(std::from_range, ids | std::views::take(topology.owned));
  if (!co_await own_each_id_once(peer, owned, summary.vertices)) throw InputError(damaged);
  const Array<VertexId> due = co_await with_mirrors(peer, topology, std::move(owned));
  if (!std::ranges::equal(due, ids)) throw InputError(damaged);
  co_return summary;
}

}  // namespace operators
}  // namespace hibana::graph
