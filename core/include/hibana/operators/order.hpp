#pragma once

// The order of keys.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "hibana/serial/hash.hpp"
#include "hibana/text.hpp"

namespace hibana::detail {

/// `a < b`, but NaN comes after every number, and a plain struct with no operator goes by its
/// fields.
template <class T>
bool precedes(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a < b || (!__builtin_isnan(a) && __builtin_isnan(b));
  } else if constexpr (TupleLike<T> || (Record<T> && !requires { a < b; })) {
    const auto ours = fields_of(a);
    const auto theirs = fields_of(b);
    bool before = false;
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (void)(((before = detail::precedes(std::get<I>(ours), std::get<I>(theirs))) ||
              detail::precedes(std::get<I>(theirs), std::get<I>(ours))) ||
             ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(ours)>>{});
    return before;
  } else if constexpr (is_instance<T, std::optional>) {
    return b && (!a || detail::precedes(*a, *b));
  } else if constexpr (Positional<T>) {
    return std::lexicographical_compare(
        a.begin(), a.end(), b.begin(), b.end(),
        [](const auto& x, const auto& y) { return detail::precedes(x, y); });
  } else {
    return a < b;
  }
}

/// A number that never falls as the key rises, and that is equal for equal keys.
template <class T>
std::uint64_t order_prefix(const T& key) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(sign)) {
    return static_cast<std::uint64_t>(key) ^ (std::is_signed_v<T> ? sign : 0);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (__builtin_isnan(key)) return std::numeric_limits<std::uint64_t>::max();
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(key) + 0.0);
    return bits >= sign ? ~bits : bits | sign;
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Text>) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, key.data(), std::min(key.size(), sizeof bytes));
    return std::byteswap(bytes);
  } else if constexpr (TupleLike<T> && !std::is_empty_v<T>) {
    return detail::order_prefix(std::get<0>(key));
  } else {
    return 0;
  }
}

struct KeyOrder {
  bool descending = false;

  template <class T>
  bool operator()(const T& a, const T& b) const {
    return descending ? detail::precedes(b, a) : detail::precedes(a, b);
  }

  template <class T>
  [[nodiscard]] std::uint64_t prefix(const T& key) const {
    return detail::order_prefix(key) ^ -static_cast<std::uint64_t>(descending);
  }
};

}  // namespace hibana::detail
