#include "hibana/io/table_head.hpp"

#include <algorithm>

#include "hibana/errors.hpp"
#include "io/table/header.hpp"

namespace hibana {

TablePlan plan_columns(const TableHead& head, const std::vector<ColumnRequest>& requests) {
  const auto required = std::ranges::count(requests, true, &ColumnRequest::required);
  if (std::ssize(head.cells) < required) {
    throw InputError(head.name + ": needs at least " + std::to_string(required) + " columns");
  }
  TablePlan plan;
  plan.source.name = head.name;
  plan.headings = head.headings;
  plan.width = static_cast<std::uint32_t>(head.cells.size());
  std::size_t height = 1;
  for (const auto& column : head.cells) height = std::max(height, column.size());
  const SampleLine no_line;
  std::vector<SampleRow> rows(height, {.cells = {}, .line = &no_line});
  for (std::size_t row = 0; row < height; ++row) {
    for (const auto& column : head.cells) {
      rows[row].cells.push_back(row < column.size() ? column[row] : "");
    }
  }
  assign_columns(plan, rows, requests);
  plan.names_columns = names_required(plan.headings, requests);
  return plan;
}

}  // namespace hibana
