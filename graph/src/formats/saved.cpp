// Lets a network's folder pass for the file that it came from.

#include "formats/saved.hpp"

#include <algorithm>
#include <cmath>

#include "formats/whole_source.hpp"

namespace hibana::graph {
namespace {

constexpr const char* format_name = "saved network";

/// Whether the saved costs are the ones that are asked for. An unknown column is an error.
bool takes_costs(const SavedFacts& facts, NetworkFile& file) {
  if (!facts.has_costs || file.options.weight != facts.weight)
    return file.reads_sole_cost(facts.has_costs, facts.cost_name);
  file.cost_name = facts.cost_name;
  return true;
}

/// Rewrites a draft's ends as `code(id)`.
void recode(AtlasDraft& draft, auto code) {
  Array<std::uint32_t> codes(draft.ids.size());
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = code(draft.ids[i]);
  for (std::uint32_t& vertex : draft.from) vertex = codes[vertex];
  for (std::uint32_t& vertex : draft.to) vertex = codes[vertex];
}

AtlasDraft join_drafts(const SavedNetwork& saved) {
  AtlasDraft all;
  if (!saved.facts.in_parts) {
    saved.for_each_draft(0, 1, [&](AtlasDraft only) { all = std::move(only); });
    return all;
  }
  IdEncoder ids;
  const auto place = [&](IdView id) { return ids.intern(id) - IdEncoder::first_interned; };
  for (std::int64_t id = 1; id <= saved.facts.declared_vertices; ++id) place(IdView::of_number(id));
  saved.for_each_draft(0, 1, [&](AtlasDraft part) {
    recode(part, place);
    for (auto& [group, link] : part.memberships)
      all.memberships.emplace_back(std::move(group), link + all.from.size());
    all.from.append_range(part.from);
    all.to.append_range(part.to);
    all.costs.append_range(part.costs);
    all.capacities.append_range(part.capacities);
    if (!all.capacities.empty()) all.capacities.resize(all.from.size(), 0);
    for (std::size_t i = 0; i < part.link_names.size(); ++i)
      all.link_names.push_back(part.link_names[i]);
  });
  all.ids = ids.take_interned();
  return all;
}

void visit_batches(const LinkSource& source, const AtlasDraft& draft,
                   const std::function<void(const TableBatch&)>& visit) {
  constexpr std::size_t batch_rows = 4096;
  for (std::size_t first = 0; first < draft.from.size(); first += batch_rows) {
    const std::size_t rows = std::min(batch_rows, draft.from.size() - first);
    const auto own = [&](const auto& column) { return std::span(column).subspan(first, rows); };
    visit_links(
        source, own(draft.from), own(draft.to),
        source.reads(LinkSource::cost) ? own(draft.costs) : std::span<const Decimal>(),
        [&](std::size_t row) { return draft.link_names[first + row].str(); }, visit);
  }
}

}  // namespace

void read_saved(NetworkFile& file) {
  const SavedNetwork saved = open_saved(file.text);
  const bool with_costs = takes_costs(saved.facts, file);
  file.format = format_name;
  file.direction = saved.facts.direction;
  file.draft = join_drafts(saved);
  if (!with_costs) release(file.draft.costs);
  if (!file.options.capacities) release(file.draft.capacities);
  if (std::ranges::any_of(file.draft.capacities, [](double each) { return std::isnan(each); })) {
    file.place().fail(
        "it was saved from a table with a capacity that is not a number; write "
        "capacities in the unit of the demands, and save it again");
  }
}

std::optional<LinkSource> plan_saved(const SavedNetwork& saved, const TextSource& text,
                                     const std::string& weight) {
  const AtlasOptions options{.weight = weight};
  Notices none;
  NetworkFile file{text, options, none};
  const bool with_costs = takes_costs(saved.facts, file);
  if (weight == "km" && !with_costs) return std::nullopt;
  LinkSource source{.format_name = format_name,
                    .direction = saved.facts.direction,
                    .declared_vertices = saved.facts.declared_vertices};
  pass_for_table(file, with_costs, saved.facts.has_names, source.table);
  return source;
}

void read_saved_part(const LinkSource& source, int part, int parts, IdEncoder& ids,
                     const std::function<void(const TableBatch&)>& visit) {
  open_saved(source.table.source).for_each_draft(part, parts, [&](AtlasDraft draft) {
    recode(draft, [&](IdView id) { return ids.encode(id); });
    visit_batches(source, draft, visit);
  });
}

}  // namespace hibana::graph
