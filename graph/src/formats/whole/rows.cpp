// A table or a DIMACS file, read in one process by the plan that executors would follow.

#include "formats/whole/rows.hpp"

#include <algorithm>
#include <limits>

namespace hibana::graph {
namespace {

constexpr const char* capacity_cure = "write it in the unit of the demands, or leave it empty";

std::optional<std::string> check_capacities(const TableBatch& batch) {
  for (const Decimal& capacity : batch.columns[LinkSource::capacity].numbers) {
    if (capacity.mantissa < 0)
      return *number_fault(capacity.str(), "capacity", false) + "; " + capacity_cure;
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
  for (const Decimal& capacity : batch.columns[LinkSource::capacity].numbers) {
    draft.capacities.push_back(capacity.to_double());
  }
  for (const auto groups : batch.columns[LinkSource::groups].texts)
    draft.join_groups(link++, groups);
}

/// The ends are left as codes of `ids`. The table's notices are added to `notices`.
AtlasDraft read_part(const LinkSource& source, bool capacities, std::size_t part, std::size_t parts,
                     IdEncoder& ids, Notices& notices) {
  TablePlan table = source.table;
  if (capacities) table.columns[LinkSource::capacity].kind = CellKind::number_or_zero;
  table.columns[LinkSource::capacity].cure = capacity_cure;
  table.columns[LinkSource::groups].kind = CellKind::text;
  const auto check = [&](const TableBatch& batch) {
    return source.is_dimacs() ? check_dimacs_rows(source, batch, ids) : check_capacities(batch);
  };
  const TableReading reading{{&ids, &ids}, check};
  set_bad_rows_aside(table, reading);
  notices.append_range(table.notices);
  AtlasDraft draft;
  read_table(table, part, parts, reading, [&](const TableBatch& batch) { append(batch, draft); });
  return draft;
}

}  // namespace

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

AtlasDraft draft_of_part(const LinkSource& source, std::size_t part, std::size_t parts) {
  IdEncoder ids;
  Notices shown_already;
  AtlasDraft draft;
  try {
    draft = read_part(source, true, part, parts, ids, shown_already);
  } catch (const InputError&) {
    // A fault that has nothing to do with capacities is thrown again here.
    ids = IdEncoder();
    draft = read_part(source, false, part, parts, ids, shown_already);
    draft.capacities.assign(draft.from.size(), std::numeric_limits<double>::quiet_NaN());
  }
  place_vertices(ids, draft);
  return draft;
}

void read_rows(const LinkSource& source, NetworkFile& file) {
  const TablePlan& table = source.table;
  file.direction = source.direction;
  if (source.reads(LinkSource::cost))
    file.cost_name = table.label(*table.columns[LinkSource::cost].field);

  IdEncoder ids;
  AtlasDraft& draft = file.draft =
      read_part(source, file.options.capacities, 0, 1, ids, file.notices);
  if (!source.is_dimacs()) return place_vertices(ids, draft);
  check_dimacs_count(source, draft.from.size());
  file.number_vertices(file.place(), source.declared_vertices);
  for (std::uint32_t& vertex : draft.from) --vertex;
  for (std::uint32_t& vertex : draft.to) --vertex;
}

}  // namespace hibana::graph
