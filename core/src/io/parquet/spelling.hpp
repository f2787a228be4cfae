#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "io/parquet/module.hpp"

namespace hibana::detail {

/// A chunk's value as a table of text would have it, for a reader that wants another type than the
/// column's. A whole number has no point, and a moment is in ISO 8601. The result may lie in
/// `room`.
[[nodiscard]] std::string_view spell(const Leaf& leaf, const Chunk& chunk, std::size_t value,
                                     std::string& room);

/// Whether a float or a double is so large that it may stand for several whole numbers.
template <class Real>
[[nodiscard]] bool lacks_last_digits(Real value) {
  constexpr auto exact = static_cast<Real>(std::uint64_t{1} << std::numeric_limits<Real>::digits);
  return value >= exact || value <= -exact;
}

}  // namespace hibana::detail
