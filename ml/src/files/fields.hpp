#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/table_plan.hpp"

namespace hibana::ml::detail {

/// Removes the first row from `text`, and returns its fields up to the last that is not empty. It
/// refuses nothing, where `read_table` would: a quote that does not enclose a whole field is text,
/// and field number `most`, if that is not 0, takes the rest of its line unless it is quoted.
[[nodiscard]] std::vector<std::string> take_fields(std::string_view& text, Separator separator,
                                                   std::size_t most = 0);

/// Whether a line starts with a comment sign.
[[nodiscard]] bool is_remark(std::string_view line);

}  // namespace hibana::ml::detail
