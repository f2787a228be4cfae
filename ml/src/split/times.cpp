#include "split/times.hpp"

#include "hibana/io/table_rows.hpp"

namespace hibana::ml::detail {

std::optional<DateOrder> find_date_order(const TablePlan& plan) {
  constexpr std::uint64_t most_plain_rows = 200;
  if (!plan.has(times_column)) return std::nullopt;
  const std::size_t field = *plan.columns[times_column].field;
  std::optional<DateOrder> order;
  bool needed = false;
  std::uint64_t rows = 0;
  read_loose_rows(plan, [&](const LooseRow& row) {
    if (field >= row.fields.size() || !is_table_row(plan, row.text)) return true;
    const std::string_view time = row.fields[field];
    order = order_shown_by(time);
    // `01/01/2024` is the same either way, but the dates after it will not be.
    needed = needed || has_order(time) || (time.find_first_of("/-") < 3 && !time.starts_with('-'));
    return !order && (needed || ++rows < most_plain_rows);
  });
  return order;
}

std::optional<std::string> TimeReader::operator()(const TableBatch& batch) {
  moments.clear();
  for (const std::string_view text : batch.columns[times_column].texts) {
    const auto moment = parse_moment(text, order);
    if (!moment) {
      return "the time " + moment.error() +
             (has_order(text) ? "" : "; correct it, or choose the column with --time-column");
    }
    moments.push_back(*moment);
  }
  return std::nullopt;
}

}  // namespace hibana::ml::detail
