#include "formats/memory_source.hpp"

#include <algorithm>

#include "formats/whole/rows.hpp"
#include "formats/whole_source.hpp"
#include "hibana/io/to_decimal.hpp"

namespace hibana::graph {
namespace {

/// Makes a new encoder give the table's own codes.
void adopt_codes(const LinkTable& links, IdEncoder& ids) {
  for (std::size_t at = 0; at < links.interned.size(); ++at) (void)ids.intern(links.interned[at]);
}

void read_costs(const LinkTable& links, std::size_t first, std::span<Decimal> out) {
  std::visit(
      [&](const auto& costs) {
        for (std::size_t i = 0; i < out.size(); ++i) {
          // Copied whole, it would pass through the stack in a way that stalls the processor.
          const auto [mantissa, scale, rounded] = to_decimal(costs[first + i]);
          out[i].mantissa = mantissa;
          out[i].scale = scale;
          out[i].rounded = rounded;
        }
      },
      links.costs);
}

}  // namespace

LinkSource plan_memory(const Broadcast<LinkTable>& links, const std::string& weight) {
  const TextSource text{.name = links->source};
  const AtlasOptions options{.weight = weight};
  Notices none;
  const NetworkFile file{.text = text, .options = options, .notices = none};
  LinkSource source{.format = LinkFormat::memory,
                    .declared_vertices = static_cast<std::uint32_t>(links->vertices.size()),
                    .links = links};
  pass_for_table(file, links->has_costs() && weight != "hops", !links->names.empty(), source.table);
  return source;
}

void read_memory_part(const LinkSource& source, std::size_t part, std::size_t parts, IdEncoder& ids,
                      const std::function<void(const TableBatch&)>& visit) {
  constexpr std::size_t batch_rows = 2048;
  const LinkTable& links = *source.links;
  adopt_codes(links, ids);
  Array<Decimal> costs;
  const std::size_t end = links.from.size() * (part + 1) / parts;
  for (std::size_t first = links.from.size() * part / parts; first < end; first += batch_rows) {
    const std::size_t rows = std::min(batch_rows, end - first);
    costs.resize(source.reads(LinkSource::cost) ? rows : 0);
    read_costs(links, first, costs);
    visit_links(
        source, std::span(links.from).subspan(first, rows),
        std::span(links.to).subspan(first, rows), costs,
        [&](std::size_t row) { return links.names[first + row].str(); }, visit);
  }
}

AtlasDraft draft_of(const LinkTable& links) {
  AtlasDraft draft{.source = links.source,
                   .from = links.from,
                   .to = links.to,
                   .costs = Array<Decimal>(links.has_costs() ? links.from.size() : 0),
                   .capacities = links.capacities,
                   .link_names = links.names};
  read_costs(links, 0, draft.costs);
  for (LinkId link = 0; link < links.groups.size(); ++link) {
    draft.join_groups(link, links.groups[link].str());
  }
  IdEncoder ids;
  adopt_codes(links, ids);
  for (const std::uint32_t code : links.vertices) {
    if (code < IdEncoder::first_interned) (void)ids.intern(IdView::of_number(code));
  }
  place_vertices(ids, draft);
  return draft;
}

Atlas atlas_of(const LinkTable& links, const AtlasOptions& options, Notices& notices) {
  const TextSource text{.name = links.source};
  NetworkFile file{.text = text, .options = options, .notices = notices, .draft = draft_of(links)};
  if (!file.reads_sole_cost(links.has_costs(), links.cost_name)) release(file.draft.costs);
  Atlas atlas = finish(std::move(file));
  atlas.close(options.without);
  return atlas;
}

LinkTable open_links(const Atlas& atlas) {
  LinkTable links{.source = atlas.source};
  IdEncoder ids;
  for (VertexId vertex = 0; vertex < atlas.vertex_count(); ++vertex) {
    links.vertices.push_back(ids.encode(atlas.name(vertex)));
  }
  links.interned = ids.take_interned();
  for (const Link& link : atlas.links) {
    if (atlas.closed_arcs[link.arc] != 0) continue;
    links.from.push_back(links.vertices[atlas.arcs[link.arc].from]);
    links.to.push_back(links.vertices[atlas.arcs[link.arc].to]);
  }
  return links;
}

}  // namespace hibana::graph
