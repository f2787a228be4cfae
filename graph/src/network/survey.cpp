#include "hibana/graph/network/survey.hpp"

#include <algorithm>

#include "formats/network_file.hpp"
#include "formats/reverses.hpp"
#include "formats/saved.hpp"
#include "formats/whole_source.hpp"
#include "hibana/graph/atlas/weak_points.hpp"
#include "hibana/loop.hpp"

namespace hibana::graph {
namespace {

constexpr std::uint64_t most_links_for_shape = 10'000'000;

struct Counts {
  std::uint64_t vertices = 0;
  PairCounts pairs;
  std::optional<CostSurvey> costs;
};

void add(std::optional<CostSurvey>& all, const CostSurvey& more) {
  if (!all) all = {.lowest = more.lowest, .highest = more.highest};
  if (more.lowest.to_double() < all->lowest.to_double()) all->lowest = more.lowest;
  if (more.highest.to_double() > all->highest.to_double()) all->highest = more.highest;
  all->zero += more.zero;
  all->negative += more.negative;
}

Rounds<Counts> survey_partition(Peer& peer, const LinkSource& source) {
  Counts counts;
  const auto add_costs = [&](const TableBatch& batch, std::size_t first, std::size_t rows,
                             std::size_t) {
    if (!source.reads(LinkSource::cost)) return;
    for (const Decimal& cost : batch.columns[LinkSource::cost].numbers.subspan(first, rows)) {
      add(counts.costs, {cost, cost, cost.mantissa == 0 ? 1U : 0U, cost.mantissa < 0 ? 1U : 0U});
    }
  };
  const OtherColumns others{.allow_negative_costs = true, .visit = add_costs};
  const LinkRows rows = co_await read_link_rows(peer, source, others);
  counts.vertices = rows.vertices.total();
  counts.pairs = co_await count_pairs(peer, rows);
  co_return counts;
}

LinkSource plan_despite_doubt(Context& context, const std::string& path, NetworkOptions options) {
  try {
    return plan_network(context, path, options);
  } catch (const InputError& error) {
    if (!options.weight.empty()) throw;
    // A fault that has nothing to do with costs is thrown again here.
    options.weight = "hops";
    LinkSource source = plan_network(context, path, options);
    source.table.notices.emplace_back(error.what());
    return source;
  }
}

ShapeSurvey shape_of(const Atlas& atlas) {
  ShapeSurvey shape{.zones = static_cast<std::uint64_t>(std::ranges::count(atlas.zones, 1)),
                    .groups = atlas.groups.size(),
                    .labelled = !atlas.vertices.aliases.empty(),
                    .named_by_label = atlas.vertices.named_by_label};
  for (VertexId vertex = 0; vertex < atlas.vertex_count(); ++vertex) {
    shape.isolated += atlas.out[vertex].empty() && atlas.in[vertex].empty() ? 1 : 0;
  }
  const WeakPoints weak = find_weak_points(atlas);
  for (const LinkId link : weak.bridges) shape.bridges.push_back(atlas.link_name(link));
  for (const VertexId cut : weak.cut_vertices) shape.cut_vertices.push_back(atlas.name(cut).str());
  return shape;
}

Atlas read_without_costs(LinkSource source, Direction direction) {
  source.table.columns[LinkSource::cost].kind = CellKind::unread;
  const AtlasOptions options{.direction = direction, .weight = "hops", .capacities = false};
  Notices shown_already;
  NetworkFile file{source.table.source, options, shown_already};
  is_saved(file.text) ? read_saved(file) : read_rows(source, file);
  return finish(std::move(file));
}

}  // namespace

LinkSurvey survey_links(Context& context, const std::string& path, const NetworkOptions& options) {
  const LinkSource source = plan_despite_doubt(context, path, options);
  LinkSurvey survey{
      .format = source.format_name,
      .layout = source.table,
      .has_layout = source.format != LinkFormat::whole && !is_saved(source.table.source),
      .direction = stated_direction(source, options)};
  if (source.reads(LinkSource::cost))
    survey.cost_name = source.table.label(*source.table.columns[LinkSource::cost].field);
  const auto parts =
      resident_loop(context, options.partitions, fn<survey_partition>, source).collect();
  const PairCounts& pairs = parts.front().pairs;
  survey.vertices = parts.front().vertices;
  survey.links = pairs.loops + pairs.others;
  survey.loops = pairs.loops;
  survey.with_reverse = pairs.with_reverse;
  survey.parallel = pairs.parallel;
  if (!survey.direction && pairs.look_directed()) survey.direction = Direction::directed;
  for (const Counts& part : parts) {
    if (part.costs) add(survey.costs, *part.costs);
  }
  if (source.format == LinkFormat::whole) {
    survey.shape = shape_of(*source.atlas);
  } else if (survey.links <= most_links_for_shape) {
    try {
      survey.shape =
          shape_of(read_without_costs(source, survey.direction.value_or(Direction::directed)));
    } catch (const InputError& error) {  // In a column that the counts above did not need.
      survey.layout.notices.emplace_back(error.what());
    }
  } else {
    survey.layout.notices.push_back(path + ": past " + std::to_string(most_links_for_shape) +
                                    " links, bridges and cut vertices are not counted");
  }
  return survey;
}

}  // namespace hibana::graph
