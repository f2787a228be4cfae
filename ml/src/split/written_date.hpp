#pragma once

// The spellings of a date and a time of day.
//
//     2024-05-31T09:30:00.5+02:00    31.05.2024 9:30    5/31/24 9:30 PM PDT
//     20240531T093000Z               May 31, 2024       Fri, 31 May 2024 09:30:00 GMT
//     31-MAY-24 09.30.00.000000 AM

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hibana::ml::detail {

struct WrittenDate {
  /// For each `DateOrder`, the day, if the text can be one in that order.
  std::array<std::optional<std::chrono::local_days>, 3> days = {};
  /// Whether the form lets the day and the month change places, or the day and the year.
  bool month_may_lead = false;
  bool year_may_lead = false;
  bool names_month = false;
  /// If the year may lead, the first and the last number.
  std::array<unsigned, 2> ends = {};

  std::chrono::nanoseconds time_of_day = {};
  std::optional<std::chrono::minutes> offset = {};
  /// `PDT` or `Europe/Oslo`, which counts only if there is no offset.
  std::string_view zone = {};
};

/// Empty unless the text is a date in some order.
[[nodiscard]] std::optional<WrittenDate> scan_date(std::string_view text);

}  // namespace hibana::ml::detail
