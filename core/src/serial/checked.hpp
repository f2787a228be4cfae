#pragma once

// `decode` trusts its bytes as the program trusts its own memory. Those from another build, or from
// a file, are walked first, so that no size in them is believed before its elements are seen.

#include "hibana/errors.hpp"
#include "hibana/serial/codec.hpp"

namespace hibana::detail {

/// Skips one value of a type that has no `Codec`. False if the bytes are no such value.
template <class T>
bool skip_sound(Reader& in) {
  static_assert(!HasCodec<T> && !Bucketed<T>);
  const auto has = [&](std::size_t size) { return in.remaining() >= size; };
  if constexpr (std::is_empty_v<T>) {
    return true;
  } else if constexpr (std::same_as<T, bool>) {
    return has(1) && decode<std::uint8_t>(in) <= 1;
  } else if constexpr (Scalar<T>) {
    return has(sizeof(T)) && in.split_off(sizeof(T)).remaining() > 0;
  } else if constexpr (is_instance<T, std::optional>) {
    const int held = has(1) ? decode<std::uint8_t>(in) : -1;
    return held == 0 || (held == 1 && skip_sound<typename T::value_type>(in));
  } else if constexpr (is_instance<T, std::variant>) {
    return has(1) && [&]<class... Kind>(std::type_identity<std::variant<Kind...>>) {
      constexpr std::array skips{&skip_sound<Kind>...};
      const auto index = decode<std::uint8_t>(in);
      return index < skips.size() && skips[index](in);
    }(std::type_identity<T>{});
  } else if constexpr (Record<T>) {
    return [&]<class... Field>(std::type_identity<std::tuple<Field&...>>) {
      return (skip_sound<std::remove_const_t<Field>>(in) && ...);
    }(std::type_identity<decltype(fields_of(std::declval<T&>()))>{});
  } else {
    if (!has(sizeof(std::uint64_t))) return false;
    auto size = decode<std::uint64_t>(in);
    if (!has(size)) return false;
    if constexpr (std::same_as<T, std::string>) {
      in.split_off(size);
      return true;
    } else {
      while (size > 0 && skip_sound<typename T::value_type>(in)) --size;
      return size == 0;
    }
  }
}

/// Throws `JobError` if the bytes are no `T`. `what` is such as `the ticket`.
template <class T>
T decode_checked(Reader& in, const std::string& what) {
  if (Reader ahead = in; !skip_sound<T>(ahead)) throw JobError(what + " is cut off or damaged");
  return decode<T>(in);
}

}  // namespace hibana::detail
