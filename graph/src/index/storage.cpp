// The folder of an index (docs/index-format.md). Stored indexes depend on every line of this.

#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "index/metric.hpp"
#include "index/stored_atlas.hpp"

namespace hibana::graph {
namespace {

using namespace cch;

constexpr const char* shape = "route-index";
constexpr std::uint64_t version = 1;

std::string file_in(const std::string& folder) { return join_path(folder, "route-index.bin"); }

void write_index(BinaryWriter& out, const IndexData& index) {
  const Hierarchy& hierarchy = *index.hierarchy;
  out.count(version);
  out.text(index.atlas.cost_name);
  write_atlas(out, index.atlas);
  write_lists(out, hierarchy.departures, hierarchy.arrivals, hierarchy.starts, hierarchy.heads,
              index.metric.potentials);
  out.count(index.metric.weights.index());
  std::visit([&](const auto& weights) { write_lists(out, weights.up, weights.down); },
             index.metric.weights);
  out.finish();
}

BinaryFile existing_file(const std::string& folder) {
  if (RouteIndex::is_in(folder)) return {file_in(folder), file_in(folder)};
  throw InputError(folder + ": this is no route index; make one with `hibana index`");
}

/// Reads the file as far as its atlas.
Atlas read_head(BinaryReader& in, const std::string& folder) {
  if (const std::uint64_t stored = in.count(); stored != version) {
    in.fail("has index format " + std::to_string(stored) + ", and this Hibana reads format " +
            std::to_string(version) + "; upgrade Hibana");
  }
  std::string cost_name(in.text());
  Atlas atlas = read_atlas(in, folder);
  atlas.cost_name = std::move(cost_name);
  return atlas;
}

Hierarchy read_hierarchy(BinaryReader& in, std::size_t vertices) {
  Hierarchy hierarchy;
  read_lists(in, hierarchy.departures, hierarchy.arrivals, hierarchy.starts, hierarchy.heads);
  const auto finds_nodes = [&](const Array<NodeId>& nodes) {
    return nodes.size() == vertices && all_below(nodes, hierarchy.nodes.size());
  };
  if (!describe_tree(hierarchy)) in.fail();
  if (!finds_nodes(hierarchy.departures) || !finds_nodes(hierarchy.arrivals)) in.fail();
  return hierarchy;
}

Metric read_metric(BinaryReader& in, std::size_t vertices, std::size_t shortcuts) {
  Metric metric;
  read_lists(in, metric.potentials);
  const std::uint64_t wide = in.count();
  if (wide > 1 || !is_empty_or(metric.potentials, vertices)) in.fail();
  const auto is_route = [](Cost cost) { return cost > -cost_bound && cost < cost_bound; };
  if (!std::ranges::all_of(metric.potentials, is_route)) in.fail();
  if (wide == 1) metric.weights.emplace<Weights<std::uint64_t>>();
  const auto read = [&](auto& weights) {
    read_lists(in, weights.up, weights.down);
    if (weights.up.size() != shortcuts || !is_empty_or(weights.down, shortcuts)) in.fail();
  };
  std::visit(read, metric.weights);
  return metric;
}

}  // namespace

bool RouteIndex::is_in(const std::string& folder) { return is_file(file_in(folder)); }

Atlas RouteIndex::open_atlas(const std::string& folder) {
  BinaryReader in(existing_file(folder), shape);
  return read_head(in, folder);
}

RouteIndex RouteIndex::open(const std::string& folder, const OpenOptions& options) {
  BinaryReader in(existing_file(folder), shape);
  Atlas atlas = read_head(in, folder);
  auto hierarchy = std::make_shared<const Hierarchy>(read_hierarchy(in, atlas.vertex_count()));
  Metric metric = read_metric(in, atlas.vertex_count(), hierarchy->heads.size());
  if (in.more()) in.fail();
  if (options.labels) add_labels(*hierarchy, metric);
  return RouteIndex({std::move(atlas), std::move(hierarchy), std::move(metric)});
}

void RouteIndex::check_target(const std::string& folder, IfExists if_exists) {
  if (is_in(folder)) {
    if (if_exists == IfExists::replace) return;
    throw InputError(folder + ": already holds an index; give --overwrite to replace it");
  }
  if (const auto found = look_at(folder); found && !(found->folder && entries_of(folder).empty())) {
    throw InputError(folder + ": already exists, and is no index; choose another path");
  }
}

void RouteIndex::save(const std::string& folder, IfExists if_exists) const {
  check_target(folder, if_exists);
  std::optional<AtomicFolder> fresh;
  // A folder of objects comes to be with its one file.
  if (file_system_for(folder).renames() && !look_at(folder)) fresh.emplace(folder);
  AtomicFile file(file_in(fresh ? fresh->staging() : folder));
  const auto write = [&](std::string_view bytes) { file.write(bytes); };
  BinaryWriter out({shape, 0, 1}, write);
  write_index(out, *data_);
  file.commit();
  if (fresh) fresh->commit();
}

}  // namespace hibana::graph
