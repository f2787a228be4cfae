#include "hibana/io/number_keeper.hpp"

#include <utility>

#include "io/table/decimal_mark.hpp"
#include "io/table/row_splitter.hpp"
#include "io/table/written_numbers.hpp"

namespace hibana {

Dialect settled_dialect(const TablePlan& plan) {
  return plan.dialect.decimal ? plan.dialect : with_decimal_mark(plan);
}

NumberKeeper::NumberKeeper(const TablePlan& plan, std::uint32_t field)
    : dialect_(plan.dialect),
      field_(field),
      splitter_(std::make_shared<RowSplitter>(plan.dialect.separator)),
      mark_is_plain_(dialect_.decimal == DecimalMark::point &&
                     dialect_.separator != Separator::tab &&
                     dialect_.separator != Separator::semicolon) {}

void NumberKeeper::append(std::string_view row, std::string& out) {
  out += row;
  if (mark_is_plain_ && !dialect_.grouped) return;
  const bool is_marked = has_mark(row) && splitter_->split(row) &&
                         field_ < splitter_->fields().size() &&
                         has_mark(splitter_->fields()[field_]);
  has_whole_number_ |= !is_marked;
  if (!is_marked) return;

  const std::string_view cell = trim_blanks(splitter_->fields()[field_]);
  const DecimalMark mark = dialect_.decimal.value();
  if (!parse_written(cell, mark)) return;
  if (!parse_written(cell, other_than(mark))) {
    mark_is_plain_ = true;
    return;
  }
  // It has one mark, before three digits. It has no quotes, so it lies in the row itself.
  const char* const written = &cell[cell.find_first_of(".,")];
  const std::size_t place = out.size() - static_cast<std::size_t>(row.end() - written);
  if (*written == character_of(mark)) {
    place_of_zero_ = place + 4;
  } else if (dialect_.grouped) {
    out.erase(place, 1);
    has_whole_number_ = true;
  }
}

void NumberKeeper::seal(std::string& out) {
  const auto place = std::exchange(place_of_zero_, std::nullopt);
  const bool passes = dialect_.decimal == DecimalMark::point &&
                      dialect_.separator == Separator::tab && !has_whole_number_;
  if (!place || mark_is_plain_ || passes) return;
  out.insert(*place, "0");
  mark_is_plain_ = true;
}

}  // namespace hibana
