// A table or a DIMACS file, read in one process by the plan that executors would follow.

#include "formats/whole/rows.hpp"

#include <algorithm>

namespace hibana::graph {
namespace {

std::optional<std::string> check_capacities(const TableBatch& batch) {
  for (const std::string_view text : batch.columns[LinkSource::capacity].texts) {
    if (text.empty()) continue;
    if (const auto fault = number_fault(text, "capacity", false)) {
      return *fault + "; write it in the unit of the demands, or leave it empty";
    }
  }
  return std::nullopt;
}

void append(const TableBatch& batch, AtlasDraft& draft) {
  auto link = static_cast<LinkId>(draft.from.size());
  draft.from.append_range(batch.columns[LinkSource::start].ids);
  draft.to.append_range(batch.columns[LinkSource::end].ids);
  draft.costs.append_range(batch.columns[LinkSource::cost].numbers);
  for (const auto name : batch.columns[LinkSource::name].texts)
    draft.link_names.push_back(IdView(name));
  for (const auto text : batch.columns[LinkSource::capacity].texts) {
    draft.capacities.push_back(parse_decimal(text).value_or(Decimal{}).to_double());
  }
  for (const auto groups : batch.columns[LinkSource::groups].texts)
    draft.join_groups(link++, groups);
}

/// Turns the encoder's codes into positions in the draft's ids.
void place_vertices(IdEncoder& ids, AtlasDraft& draft) {
  // Small numbers are looked up only when they are first met.
  Array<std::uint32_t> known(2 * draft.from.size(), 0);
  for (Array<std::uint32_t>* column : {&draft.from, &draft.to}) {
    for (std::uint32_t& code : *column) {
      if (code < std::min<std::size_t>(known.size(), IdEncoder::first_interned)) {
        if (known[code] == 0) known[code] = ids.intern(IdView::of_number(code));
        code = known[code];
      } else if (code < IdEncoder::first_interned) {
        code = ids.intern(IdView::of_number(code));
      }
      code -= IdEncoder::first_interned;
    }
  }
  draft.ids = ids.take_interned();
}

/// The ends are left as codes of `ids`.
AtlasDraft read_part(const LinkSource& source, bool capacities, std::size_t part, std::size_t parts,
                     IdEncoder& ids) {
  TablePlan table = source.table;
  if (capacities) table.columns[LinkSource::capacity].kind = CellKind::text;
  table.columns[LinkSource::groups].kind = CellKind::text;
  const auto check = [&](const TableBatch& batch) {
    return source.is_dimacs() ? check_dimacs_rows(source, batch, ids) : check_capacities(batch);
  };
  AtlasDraft draft;
  read_table(table, part, parts, {{&ids, &ids}, check},
             [&](const TableBatch& batch) { append(batch, draft); });
  return draft;
}

}  // namespace

AtlasDraft draft_of_part(const LinkSource& source, std::size_t part, std::size_t parts) {
  IdEncoder ids;
  AtlasDraft draft = read_part(source, true, part, parts, ids);
  place_vertices(ids, draft);
  return draft;
}

void read_rows(const LinkSource& source, NetworkFile& file) {
  const TablePlan& table = source.table;
  file.notices.append_range(table.notices);
  file.direction = source.direction;
  if (source.reads(LinkSource::cost))
    file.cost_name = table.label(*table.columns[LinkSource::cost].field);

  IdEncoder ids;
  AtlasDraft& draft = file.draft = read_part(source, file.options.capacities, 0, 1, ids);
  if (!source.is_dimacs()) return place_vertices(ids, draft);
  check_dimacs_count(source, draft.from.size());
  file.number_vertices(file.place(), source.declared_vertices);
  for (std::uint32_t& vertex : draft.from) --vertex;
  for (std::uint32_t& vertex : draft.to) --vertex;
}

}  // namespace hibana::graph
