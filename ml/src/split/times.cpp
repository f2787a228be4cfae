#include "split/times.hpp"

#include <array>
#include <bit>

#include "hibana/io/table_rows.hpp"
#include "split/written_date.hpp"
#include "split/zones.hpp"

namespace hibana::ml::detail {
namespace {

using enum DateOrder;

class Survey {
 public:
  explicit Survey(std::optional<DateOrder> stated)
      : style_{.orders = stated ? only(*stated) : all_orders} {}

  void add(std::string_view text) {
    const auto number = parse_number(text);
    const auto ticks = number.and_then(ticks_a_second);
    const auto date = ticks ? std::nullopt : scan_date(text);
    if (!number && !date) return;
    add_zone(date && !date->offset ? date->zone : "");
    ++times_;
    if (date) add_orders(*date);
    if (ticks) style_.ticks_a_second = *ticks;
    has_counts_ |= !date && !ticks && number != 0;
    has_dates_ |= date.has_value();
    has_plain_dates_ |= !number;
  }

  [[nodiscard]] bool is_open() const {
    constexpr std::uint64_t usual_times = 200;
    const Orders orders = style_.orders;
    return times_ < usual_times || !style_.sole_zone.empty() ||
           (month_may_lead_ && (orders & only(day_first)) != 0 &&
            (orders & only(month_first)) != 0) ||
           (year_may_lead_ && (orders & only(year_first)) != 0 && orders != only(year_first));
  }

  [[nodiscard]] TimeStyle style() const {
    using enum TimeStyle::Kind;
    TimeStyle style = style_;
    // Among other small numbers, 20240531 is one of them.
    style.kind = has_plain_dates_ ? dates : has_counts_ ? counts : has_dates_ ? dates : epochs;
    return style;
  }

 private:
  void add_zone(std::string_view zone) {
    style_.in_america |= is_american(zone);
    const bool is_short = !zone.empty() && !zone.contains('/');
    if (times_ == 0 && is_short && !offset_of(zone, {}, false)) style_.sole_zone = zone;
    if (zone != style_.sole_zone) style_.sole_zone.clear();
  }

  void add_orders(const WrittenDate& date) {
    month_may_lead_ |= date.month_may_lead;
    year_may_lead_ |= date.year_may_lead;
    Orders possible = 0;
    for (const DateOrder order : {day_first, month_first, year_first}) {
      if (date.days[std::to_underlying(order)]) possible |= only(order);
    }
    narrow_to(possible);
    if (!date.year_may_lead || date.ends[0] > 31 || date.ends[1] > 31) return;
    for (const std::size_t end : {0, 1}) seen_[end] |= 1U << date.ends[end];
    if (holds_days(seen_[0], seen_[1])) narrow_to(all_orders & ~only(year_first));
    if (holds_days(seen_[1], seen_[0])) narrow_to(only(year_first));
  }

  /// A date that fits no order still open is a bad row, and shows nothing.
  void narrow_to(Orders orders) {
    if ((style_.orders & orders) != 0) style_.orders &= orders;
  }

  /// Nearly every `31/05/24` is a date from either end, but days run through the month.
  static bool holds_days(std::uint32_t seen, std::uint32_t at_other_end) {
    return seen >> 30 != 0 && std::popcount(seen) >= 20 &&
           std::popcount(seen) > std::popcount(at_other_end);
  }

  TimeStyle style_;
  std::uint64_t times_ = 0;
  bool has_counts_ = false;
  bool has_dates_ = false;
  bool has_plain_dates_ = false;  // Those that are not also numbers.
  bool month_may_lead_ = false;
  bool year_may_lead_ = false;
  std::array<std::uint32_t, 2> seen_ = {};  // A bit for each first number, and for each last.
};

}  // namespace

TimeStyle survey_times(const TablePlan& plan, std::optional<DateOrder> stated) {
  if (!plan.has(times_column)) return {};
  const std::size_t field = *plan.columns[times_column].field;
  Survey survey(stated);
  read_loose_rows(plan, [&](const LooseRow& row) {
    if (field < row.fields.size() && is_table_row(plan, row.text)) survey.add(row.fields[field]);
    return survey.is_open();
  });
  return survey.style();
}

std::optional<std::string> TimeReader::operator()(const TableBatch& batch) {
  moments.clear();
  for (const std::string_view text : batch.columns[times_column].texts) {
    const auto moment = parse_moment(text, style);
    if (!moment) return "the time " + moment.error();
    moments.push_back(*moment);
  }
  return std::nullopt;
}

}  // namespace hibana::ml::detail
