#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hibana::python {

/// Copies integers to a type that may be too narrow. Returns every bit that is set in any of them,
/// which shows whether they all fit.
template <class Wide, class Narrow>
std::uint64_t copy_low_bits(std::span<const Wide> numbers, Narrow* out) {
  Wide bits = 0;
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    bits |= numbers[at];
    out[at] = static_cast<Narrow>(numbers[at]);
  }
  return static_cast<std::uint64_t>(bits);
}

}  // namespace hibana::python
