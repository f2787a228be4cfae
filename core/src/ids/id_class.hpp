#pragma once

#include <cstdint>

#include "hibana/ids/id.hpp"

namespace hibana {

/// The runs of natural order. A long number is canonical but has too many digits for 64 bits.
enum class IdClass : std::uint8_t { long_negative, number, long_positive, text };

[[nodiscard]] IdClass class_of(IdView id);

}  // namespace hibana
