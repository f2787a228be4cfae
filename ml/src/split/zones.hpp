#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace hibana::ml::detail {

/// Whether it is one of the abbreviations for the United States that mail uses, such as `PDT`.
[[nodiscard]] bool is_american(std::string_view zone);

/// How far a zone such as `CEST` or `Europe/Oslo` is ahead of UTC. Empty if the name is unknown or
/// stands for several, as `IST` does, or if its clocks showed that time twice or never. `CST` is
/// China's too, so it has a meaning only `in_america`.
[[nodiscard]] std::optional<std::chrono::seconds> offset_of(std::string_view zone,
                                                            std::chrono::local_seconds time,
                                                            bool in_america);

}  // namespace hibana::ml::detail
