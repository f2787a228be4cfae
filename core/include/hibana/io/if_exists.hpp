#pragma once

#include <cstdint>

namespace hibana {

/// What becomes of output whose place is taken.
enum class IfExists : std::uint8_t { refuse, replace };

}  // namespace hibana
