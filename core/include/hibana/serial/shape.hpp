#pragma once

// How a type is built, as far as serialising and hashing need to know.

#include <array>
#include <boost/pfr/core.hpp>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace hibana {

/// Specialise this for a type that does not serialise by itself:
///
///     template <> struct hibana::Codec<Money> {
///       static void encode(Writer& out, const Money& m) { hibana::encode(out, m.cents()); }
///       static Money decode(Reader& in) { return Money(hibana::decode<long>(in)); }
///     };
template <class T>
struct Codec;

namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance<Template<Args...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class T>
concept HasCodec = requires { &Codec<T>::decode; };

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept DenseMatrix = std::same_as<T, typename T::PlainObject> && requires(T matrix) {
  matrix.resize(matrix.rows(), matrix.cols());
  matrix.data();
};

/// An owning container. Views cannot be cleared.
template <class T>
concept Container = requires(T container, typename T::value_type element) {
  container.clear();
  container.insert(container.end(), std::move(element));
};

/// Not a JSON value, say, which is its own element.
template <class T>
concept ContainerOfOthers = Container<T> && !std::same_as<T, typename T::value_type>;

template <class T>
concept TupleLike = is_instance<T, std::pair> || is_instance<T, std::tuple>;

/// A class with private members may list them: `static auto fields(auto& self)` returns a `tie`.
template <class T>
concept ListsFields = requires(T& value) { T::fields(value); };

template <class T>
concept Record = TupleLike<T> || ListsFields<T> ||
                 (std::is_aggregate_v<T> && std::is_class_v<T> && !is_std_array<T>);

/// A tuple of references to a record's fields.
template <class T>
constexpr auto fields_of(T& record) {
  using Plain = std::remove_const_t<T>;
  if constexpr (TupleLike<Plain>) {
    return std::apply([](auto&... field) { return std::tie(field...); }, record);
  } else if constexpr (ListsFields<Plain>) {
    return Plain::fields(record);
  } else if constexpr (std::is_empty_v<Plain>) {
    return std::tuple{};
  } else {
    return boost::pfr::structure_tie(record);
  }
}

/// True where the bytes of a value are the value: no padding and no pointers, at any depth.
template <class T>
consteval bool is_raw() {
  if constexpr (HasCodec<T> || std::is_empty_v<T>) {
    return false;
  } else if constexpr (Scalar<T>) {
    return !std::is_same_v<T, long double>;
  } else if constexpr (is_std_array<T>) {
    return is_raw<typename T::value_type>();
  } else if constexpr (Record<T> && std::is_trivially_destructible_v<T>) {
    return []<class... Field>(std::type_identity<std::tuple<Field&...>>) {
      return (is_raw<std::remove_const_t<Field>>() && ...) &&
             (sizeof(Field) + ... + 0) == sizeof(T);
    }(std::type_identity<decltype(fields_of(std::declval<T&>()))>{});
  } else {
    return false;
  }
}

template <class T>
concept RawContainer = Container<T> && std::contiguous_iterator<typename T::iterator> &&
                       is_raw<typename T::value_type>();

}  // namespace detail
}  // namespace hibana
