#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "hibana/serial/codec.hpp"

namespace hibana {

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
    if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      return hash_bytes(key);
    } else if constexpr (std::is_floating_point_v<T>) {
      return mix(std::bit_cast<std::uint64_t>(static_cast<double>(key) + 0.0));  // -0 is 0.
    } else if constexpr (detail::Scalar<T>) {
      return mix(static_cast<std::uint64_t>(key));
    } else if constexpr (detail::Record<T> && !detail::HasCodec<T>) {
      std::uint64_t hash = 0;
      std::apply([&](const auto&... field) { ((hash = mix(hash + 1) ^ Hash{}(field)), ...); },
                 detail::fields_of(key));
      return hash;
    } else if constexpr (requires { key.begin(); }) {
      constexpr bool unordered = requires { typename T::hasher; };
      std::uint64_t hash = 0;
      for (const auto& element : key) hash = (unordered ? hash : mix(hash + 1)) + Hash{}(element);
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

}  // namespace hibana
