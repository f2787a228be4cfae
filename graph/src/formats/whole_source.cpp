#include "formats/whole_source.hpp"

#include <algorithm>

#include "formats/recognise.hpp"
#include "formats/saved.hpp"

namespace hibana::graph {

void pass_for_table(const NetworkFile& file, bool has_costs, bool has_names, TablePlan& table) {
  table.source = file.text;
  table.headings = {file.cost_name};
  table.columns.resize(LinkSource::tag + 1, {.role = {}, .kind = CellKind::unread, .field = {}});
  if (has_costs) table.columns[LinkSource::cost] = {"cost", CellKind::number, 0};
  if (has_names) table.columns[LinkSource::name] = {"", CellKind::text, 0};
}

LinkSource plan_network(Context& context, const std::string& path, const NetworkOptions& options) {
  const TextSource text = plan_graph_text(path, options.table.encoding);
  if (is_saved(text)) {
    const SavedNetwork saved = open_saved(text);
    auto table = plan_saved(saved, text, options.weight);
    if (table && saved.facts.in_parts) return std::move(*table);
  }
  const AtlasOptions reading{.direction = options.direction,
                             .weight = options.weight,
                             .capacities = false,
                             .table = options.table};
  LinkSource source{.format = LinkFormat::whole};
  NetworkFile file{text, reading, source.table.notices};
  if (!read_whole(file)) {
    source = plan_links(text, options.weight, options.table);
    set_bad_rows_aside(source.table);
    return source;
  }

  source.format_name = file.format;
  source.direction = file.direction;
  // A direction in doubt is weighed on the executors, as for a table.
  if (!file.direction && !options.direction) file.direction = Direction::directed;
  pass_for_table(file, file.has_costs(), !file.draft.link_names.empty(), source.table);
  source.atlas = context.broadcast(finish(std::move(file)));
  source.declared_vertices = source.atlas->vertex_count();
  return source;
}

void read_whole_part(const LinkSource& source, std::size_t part, std::size_t parts, IdEncoder& ids,
                     const std::function<void(const TableBatch&)>& visit) {
  constexpr std::size_t batch_rows = 4096;
  const Atlas& atlas = *source.atlas;
  const std::size_t end = atlas.links.size() * (part + 1) / parts;
  for (std::size_t first = atlas.links.size() * part / parts; first < end; first += batch_rows) {
    std::vector<std::uint32_t> from;
    std::vector<std::uint32_t> to;
    std::vector<Decimal> costs;
    for (auto link = static_cast<LinkId>(first); link < std::min(end, first + batch_rows); ++link) {
      const AtlasArc& arc = atlas.arcs[atlas.links[link].arc];
      // A link that is barred becomes a loop, so that the others keep their positions.
      const bool barred = source.origin && atlas.zones[arc.from] != 0 && arc.from != *source.origin;
      from.push_back(ids.encode(atlas.name(arc.from)));
      to.push_back(ids.encode(atlas.name(barred ? arc.from : arc.to)));
      costs.push_back(atlas.decimal(arc.cost));
    }
    const auto name = [&](std::size_t row) {
      return atlas.link_name(static_cast<LinkId>(first + row));
    };
    visit_links(source, from, to, costs, name, visit);
  }
}

void visit_links(const LinkSource& source, std::span<const std::uint32_t> from,
                 std::span<const std::uint32_t> to, std::span<const Decimal> costs,
                 const std::function<std::string(std::size_t)>& name,
                 const std::function<void(const TableBatch&)>& visit) {
  std::vector<std::string> names(source.reads(LinkSource::name) ? from.size() : 0);
  for (std::size_t row = 0; row < names.size(); ++row) names[row] = name(row);
  const std::vector<std::string_view> texts(names.begin(), names.end());
  TableBatch batch{from.size(), std::vector<TableBatch::Column>(source.table.columns.size())};
  batch.columns[LinkSource::start].ids = from;
  batch.columns[LinkSource::end].ids = to;
  batch.columns[LinkSource::cost].numbers = costs;
  batch.columns[LinkSource::name].texts = texts;
  visit(batch);
}

}  // namespace hibana::graph
