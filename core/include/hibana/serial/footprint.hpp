#pragma once

#include <cstddef>
#include <string>

#include "hibana/serial/codec.hpp"

namespace hibana::detail {

/// What the allocator keeps beside each allocation, with rounding.
inline constexpr std::size_t allocation_overhead = 24;

/// With an allowance for spare capacity.
constexpr std::size_t vector_bytes(std::size_t size, std::size_t each) {
  return size == 0 ? 0 : (size + size / 4) * each + allocation_overhead;
}

struct AnyField {
  template <class Field>
  operator Field() const;
};

template <class T, std::size_t Count>
inline constexpr bool takes_fields = []<std::size_t... I>(std::index_sequence<I...>) {
  return requires { T{((void)I, AnyField{})...}; };
}(std::make_index_sequence<Count>{});

/// A record whose fields can be listed, which those of one with a base or a C array cannot.
template <class T>
concept OpenRecord = TupleLike<T> || ListsFields<T> ||
                     (Record<T> && takes_fields<T, __builtin_structured_binding_size(T)> &&
                      !takes_fields<T, __builtin_structured_binding_size(T) + 1>);

/// Whether to count the pages of a `Sequence`, which their executor counts already.
enum class Pages : bool { left_out, counted };

/// An estimate of the memory that a value owns outside itself. A class may give its own as a member
/// `heap_bytes()`; one with a `Codec` and no such member is encoded to find out, and one that
/// cannot be looked into counts nothing. It depends on sizes and never on capacities, so that a
/// value counts the same however it was copied.
template <Pages How = Pages::left_out, class T>
std::size_t heap_bytes(const T& value) {
  if constexpr (std::is_trivially_destructible_v<T>) {
    return 0;
  } else if constexpr (How == Pages::counted && requires { value.paged_bytes(); }) {
    return value.heap_bytes() + value.paged_bytes();
  } else if constexpr (requires { value.heap_bytes(); }) {
    return value.heap_bytes();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.size() > std::string().capacity() ? value.size() + allocation_overhead : 0;
  } else if constexpr (HasCodec<T>) {
    Writer out;
    encode(out, value);
    return out.size() + allocation_overhead;
  } else if constexpr (DenseMatrix<T>) {
    return static_cast<std::size_t>(value.size()) * sizeof(*value.data()) + allocation_overhead;
  } else if constexpr (is_instance<T, std::optional>) {
    return value ? detail::heap_bytes<How>(*value) : 0;
  } else if constexpr (SharedConstant<T>) {
    return value ? sizeof(*value) + allocation_overhead + detail::heap_bytes<How>(*value) : 0;
  } else if constexpr (is_instance<T, std::variant>) {
    return std::visit([](const auto& held) { return detail::heap_bytes<How>(held); }, value);
  } else if constexpr (OpenRecord<T>) {
    return std::apply(
        [](const auto&... field) { return (detail::heap_bytes<How>(field) + ... + 0UZ); },
        fields_of(value));
  } else if constexpr (ContainerOfOthers<T> || is_std_array<T>) {
    using Element = T::value_type;
    std::size_t bytes = 0;
    if constexpr (requires { value.capacity(); }) {
      bytes = vector_bytes(value.size(), sizeof(Element));
    } else if constexpr (!is_std_array<T>) {
      bytes = value.size() * (sizeof(Element) + 2 * allocation_overhead);  // A node each.
    }
    if constexpr (!std::is_trivially_destructible_v<Element>) {
      for (const Element& element : value) bytes += detail::heap_bytes<How>(element);
    }
    return bytes;
  } else {
    return 0;
  }
}

template <Pages How = Pages::left_out, class T>
std::size_t footprint(const T& value) {
  return sizeof value + detail::heap_bytes<How>(value);
}

}  // namespace hibana::detail
