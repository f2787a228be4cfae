#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/ml/split.hpp"

namespace hibana::ml::detail {

/// A number as it is, or a date as seconds since 1970; else the cause and the cure. With no zone, a
/// date is in UTC. With no `order`, a date whose day and month could change places is refused.
///
///     2024-05-31T09:30:00.5+02:00    31.05.2024 9:30    5/31/24 9:30 PM
///     31-May-24                      May 31, 2024       Fri, 31 May 2024 09:30:00 GMT
[[nodiscard]] std::expected<double, std::string> parse_moment(std::string_view text,
                                                              std::optional<DateOrder> order);

/// The one order in which `text` is a date, as for `31/05/2024`.
[[nodiscard]] std::optional<DateOrder> order_shown_by(std::string_view text);

/// Whether `text` could be a date whose order matters.
[[nodiscard]] bool has_order(std::string_view text);

}  // namespace hibana::ml::detail
