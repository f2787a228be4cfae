#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "hibana/serial/codec.hpp"

namespace hibana {

class Text;
template <class T>
class Sequence;

namespace detail {

/// A range that is hashed and compared by its elements.
template <class T>
concept Elementwise =
    is_instance<T, Sequence> || is_std_array<T> || (ContainerOfOthers<T> && !HasCodec<T>);

/// One of those whose elements are compared by position, and may be or hold a NaN.
template <class T>
concept Positional = Elementwise<T> && !std::is_integral_v<typename T::value_type> &&
                     !requires { typename T::key_type; };

}  // namespace detail

/// XXH3 of some bytes.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// Scrambles 64 bits one to one (the SplitMix64 finaliser).
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// A hash that is the same in every process and run, and equal for equal keys.
struct Hash {
  using is_avalanching = void;

  template <class T>
  static std::uint64_t operator()(const T& key) {
    if constexpr (std::is_same_v<T, Text>) {
      if (!key.is_short()) return hash_bytes(key);
      return mix(key.head() ^ std::rotl(key.rest() * 0x9e3779b97f4a7c15U, 32));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      return hash_bytes(key);
    } else if constexpr (std::is_floating_point_v<T>) {
      if (__builtin_isnan(key))
        return 0x7ff8'9e37'79b9'7f4aU;  // Every NaN is one key, and -0 is 0.
      return mix(std::bit_cast<std::uint64_t>(static_cast<double>(key) + 0.0));
    } else if constexpr (detail::Scalar<T>) {
      return mix(static_cast<std::uint64_t>(key));
    } else if constexpr (detail::Record<T> && !detail::HasCodec<T>) {
      std::uint64_t hash = 0;
      std::apply([&](const auto&... field) { ((hash = mix(hash + 1) ^ Hash{}(field)), ...); },
                 detail::fields_of(key));
      return hash;
    } else if constexpr (detail::is_instance<T, std::optional> || detail::SharedConstant<T>) {
      return key ? mix(Hash{}(*key) + 1) : 0;
    } else if constexpr (detail::is_instance<T, std::variant>) {
      return std::visit([&](const auto& held) { return mix(Hash{}(held) + key.index()); }, key);
    } else if constexpr (detail::Elementwise<T>) {
      constexpr bool unordered = requires { typename T::hasher; };
      std::uint64_t hash = 0;
      for (const std::iter_value_t<decltype(key.begin())>& element : key) {
        hash = (unordered ? hash : mix(hash + 1)) + Hash{}(element);
      }
      return hash;
    } else {
      Writer out;
      encode(out, key);
      std::uint64_t hash = 0;
      for (const auto& chunk : std::move(out).finish()) hash = hash_bytes(chunk, hash);
      return hash;
    }
  }
};

/// `a == b`, but NaN is a key like any other, and a plain struct needs no operator.
template <class T>
bool same_key(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a == b || (__builtin_isnan(a) && __builtin_isnan(b));
  } else if constexpr (detail::TupleLike<T> || (detail::Record<T> && !requires { a == b; })) {
    const auto ours = detail::fields_of(a);
    const auto theirs = detail::fields_of(b);
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (hibana::same_key(std::get<I>(ours), std::get<I>(theirs)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(ours)>>{});
  } else if constexpr (detail::is_instance<T, std::optional>) {
    return a && b ? hibana::same_key(*a, *b) : !a && !b;
  } else if constexpr (detail::Positional<T>) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const auto& x, const auto& y) { return hibana::same_key(x, y); });
  } else {
    return a == b;
  }
}

struct SameKey {
  template <class T>
  static bool operator()(const T& a, const T& b) {
    return hibana::same_key(a, b);
  }
};

}  // namespace hibana
