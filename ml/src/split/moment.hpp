#pragma once

#include <optional>
#include <string_view>

namespace hibana::ml::detail {

/// A number as it is, or an ISO 8601 date as seconds since 1970: `2024-05-31`, `2024-05-31 09:30`,
/// `2024-05-31T09:30:00.5+02:00`. With no zone, a date is in UTC.
[[nodiscard]] std::optional<double> parse_moment(std::string_view text);

}  // namespace hibana::ml::detail
