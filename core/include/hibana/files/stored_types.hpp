#pragma once

// How the file formats see a type, beyond what serial/shape.hpp says.

#include <concepts>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "hibana/ids/id.hpp"
#include "hibana/serial/shape.hpp"

namespace hibana::detail {

/// `std::string`, `Text` and `Id`.
template <class T>
concept StoredAsText = std::same_as<T, Id> || (std::is_convertible_v<const T&, std::string_view> &&
                                               std::constructible_from<T, std::string_view> &&
                                               !std::same_as<T, std::string_view>);

template <StoredAsText T>
std::string_view text_of(const T& value) {
  if constexpr (std::same_as<T, Id>) {
    return value.str();
  } else {
    return value;
  }
}

template <class T>
concept StoredAsReal = std::same_as<T, float> || std::same_as<T, double>;

/// A container or a `Sequence`. Only a container can be read back.
template <class T>
concept StoredAsList = !StoredAsText<T> && requires(const T list) {
  typename T::value_type;
  list.begin();
  list.size();
};

/// Returns `visit.operator()<Field...>()`, for the types of a record's fields.
template <Record T, class Visit>
constexpr auto with_field_types(Visit visit) {
  return [&]<class... Field>(std::type_identity<std::tuple<Field&...>>) {
    return visit.template operator()<std::remove_const_t<Field>...>();
  }(std::type_identity<decltype(fields_of(std::declval<T&>()))>{});
}

/// A record whose fields are `read.operator()<Field>()`, called in order.
template <Record T, class Read>
T read_record(Read read) {
  return with_field_types<T>([&]<class... Field> {
    if constexpr (ListsFields<T>) {
      T record;
      T::fields(record) = std::tuple<Field...>{read.template operator()<Field>()...};
      return record;
    } else {
      return T{read.template operator()<Field>()...};
    }
  });
}

}  // namespace hibana::detail
