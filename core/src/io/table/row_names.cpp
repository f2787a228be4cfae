#include "io/table/row_names.hpp"

#include <algorithm>
#include <set>

#include "hibana/ids/id.hpp"

namespace hibana {

RowNames row_names_in(SampleRows rows, Separator separator) {
  const std::size_t headed = rows[0].cells.size();
  const SampleRows data = rows.subspan(1);
  if (usual_width(data) != headed + 1) return RowNames::absent;
  std::set<std::string_view> names;
  for (const SampleRow& row : data) {
    if (!names.insert(row.cells[0]).second) return RowNames::absent;
  }
  const auto number = [](const SampleRow& row) {
    return canonical_number(row.cells[0]).value_or(0);
  };
  const bool numbered = number(*std::ranges::min_element(data, {}, number)) > 0;
  if (std::ranges::all_of(rows, [](const auto& row) { return row.line->text.starts_with('"'); })) {
    return numbered ? RowNames::present : RowNames::possible;
  }
  if (!numbered || !std::ranges::is_sorted(data, {}, number)) return RowNames::absent;
  // A short chain of links counts up too, and a decimal comma also makes a field too many.
  constexpr std::size_t longest_chain = 20;
  const bool chain = data.size() <= longest_chain && is_numeric_field(data, 1);
  const bool fraction = separator == Separator::comma && is_numeric_field(data, headed - 1) &&
                        is_numeric_field(data, headed);
  return chain || fraction ? RowNames::possible : RowNames::present;
}

}  // namespace hibana
