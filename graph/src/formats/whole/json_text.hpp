#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/lines.hpp"

namespace hibana::graph {

/// The value in the first file. `NaN`, which Python writes for a missing number, is null, and
/// `Infinity` is the string.
[[nodiscard]] nlohmann::json parse_json(const TextSource& text);

}  // namespace hibana::graph
