#pragma once

#include <cstdint>

#include "hibana/serial/bytes.hpp"
#include "hibana/serial/shape.hpp"

namespace hibana {

/// Writes a value for another process of the same program. Numbers, plain structs, standard
/// containers, tuples, optionals, variants, `shared_ptr<const T>` and Eigen's dense types need no
/// code; other types specialise `Codec`. This is no storage format: it follows the build.
template <class T>
void encode(Writer& out, const T& value);

template <class T>
T decode(Reader& in);

namespace detail {

template <class T>
concept SharedConstant =
    is_instance<T, std::shared_ptr> && std::is_const_v<typename T::element_type>;

template <class T>
consteval void refuse_to_serialise() {
  if constexpr (std::is_pointer_v<T> || std::is_member_pointer_v<T>) {
    static_assert(false,
                  "A pointer means nothing on another executor. Pass the value itself, a "
                  "std::string for text, or hibana::fn<name> for a named function.");
  } else if constexpr (requires(T view) { view.begin(); }) {
    static_assert(false,
                  "A view means nothing on another executor. Use a type that owns its elements, "
                  "such as std::string or std::vector.");
  } else {
    static_assert(false,
                  "This type cannot travel to an executor. If it is a lambda, capture nothing and "
                  "pass its state as trailing arguments or a broadcast: "
                  "data.map([](int x, int k) { return x * k; }, k). Otherwise make it a plain "
                  "struct or specialise hibana::Codec.");
  }
}

/// An element without the `const` of a map's keys.
template <class T>
struct Assignable : std::type_identity<T> {};
template <class K, class V>
struct Assignable<std::pair<const K, V>> : std::type_identity<std::pair<K, V>> {};

/// A standard hash table, which puts each new element before its neighbours.
template <class T>
concept Bucketed = requires(const T& table) { table.bucket_size(0); };

template <class Variant, std::size_t Index = 0>
Variant decode_alternative(Reader& in, std::size_t index) {
  if constexpr (Index + 1 < std::variant_size_v<Variant>) {
    if (index != Index) return decode_alternative<Variant, Index + 1>(in, index);
  }
  return Variant(std::in_place_index<Index>,
                 decode<std::variant_alternative_t<Index, Variant>>(in));
}

template <class T>
T decode_record(Reader& in) {
  return [&]<class... Field>(std::type_identity<std::tuple<Field&...>>) {
    if constexpr (ListsFields<T>) {
      T record;
      T::fields(record) = std::tuple<Field...>{decode<Field>(in)...};
      return record;
    } else {
      return T{decode<std::remove_const_t<Field>>(in)...};  // Braces evaluate in order.
    }
  }(std::type_identity<decltype(fields_of(std::declval<T&>()))>{});
}

template <class T>
T decode_container(Reader& in) {
  T container;
  using Element = Assignable<typename T::value_type>::type;
  const auto size = decode<std::uint64_t>(in);
  if constexpr (Bucketed<T>) {
    // It must be walked in the same order whether or not it was spilled or sent.
    const auto buckets = decode<std::uint64_t>(in);
    if (buckets != container.bucket_count()) container.rehash(buckets);
    std::vector<Element> elements;
    for (std::uint64_t i = 0; i < size; ++i) elements.push_back(decode<Element>(in));
    for (auto at = elements.rbegin(); at != elements.rend(); ++at) container.insert(std::move(*at));
  } else if constexpr (RawContainer<T>) {
    container.resize(size);
    in.read(container.data(), size * sizeof(typename T::value_type));
  } else {
    if constexpr (requires { container.reserve(size); }) container.reserve(size);
    for (std::uint64_t i = 0; i < size; ++i) {
      if constexpr (requires { container.push_back(decode<Element>(in)); }) {
        container.push_back(decode<Element>(in));
      } else {
        container.insert(container.end(), decode<Element>(in));
      }
    }
  }
  return container;
}

}  // namespace detail

template <class T>
void encode(Writer& out, const T& value) {
  if constexpr (detail::HasCodec<T>) {
    Codec<T>::encode(out, value);
  } else if constexpr (std::is_empty_v<T>) {
    // A function that captures nothing is all in its type.
  } else if constexpr (detail::Scalar<T> || detail::is_raw<T>()) {
    out.write(&value, sizeof value);
  } else if constexpr (detail::is_std_array<T>) {
    for (const auto& element : value) hibana::encode(out, element);
  } else if constexpr (detail::DenseMatrix<T>) {
    hibana::encode(out, std::pair<std::int64_t, std::int64_t>{value.rows(), value.cols()});
    out.write(value.data(), static_cast<std::size_t>(value.size()) * sizeof(*value.data()));
  } else if constexpr (detail::is_instance<T, std::optional> || detail::SharedConstant<T>) {
    hibana::encode(out, static_cast<bool>(value));
    if (value) hibana::encode(out, *value);
  } else if constexpr (detail::is_instance<T, std::variant>) {
    hibana::encode(out, static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& held) { hibana::encode(out, held); }, value);
  } else if constexpr (detail::Record<T>) {
    std::apply([&](const auto&... field) { (hibana::encode(out, field), ...); },
               detail::fields_of(value));
  } else if constexpr (detail::Container<T>) {
    hibana::encode(out, static_cast<std::uint64_t>(value.size()));
    if constexpr (detail::Bucketed<T>) hibana::encode(out, std::uint64_t{value.bucket_count()});
    if constexpr (detail::RawContainer<T>) {
      out.write(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (const typename T::value_type& element : value) hibana::encode(out, element);
    }
  } else {
    detail::refuse_to_serialise<T>();
  }
}

template <class T>
T decode(Reader& in) {
  if constexpr (detail::HasCodec<T>) {
    return Codec<T>::decode(in);
  } else if constexpr (std::is_empty_v<T>) {
    return T{};
  } else if constexpr (detail::Scalar<T>) {
    T value;
    in.read(&value, sizeof value);
    return value;
  } else if constexpr (detail::is_raw<T>()) {
    T value{};
    in.read(&value, sizeof value);
    return value;
  } else if constexpr (detail::is_std_array<T>) {
    T array;
    for (auto& element : array) element = decode<typename T::value_type>(in);
    return array;
  } else if constexpr (detail::DenseMatrix<T>) {
    const auto [rows, columns] = decode<std::pair<std::int64_t, std::int64_t>>(in);
    T matrix;
    matrix.resize(rows, columns);
    in.read(matrix.data(), static_cast<std::size_t>(matrix.size()) * sizeof(*matrix.data()));
    return matrix;
  } else if constexpr (detail::is_instance<T, std::optional>) {
    return decode<bool>(in) ? T(decode<typename T::value_type>(in)) : T();
  } else if constexpr (detail::SharedConstant<T>) {
    using Value = std::remove_const_t<typename T::element_type>;
    return decode<bool>(in) ? std::make_shared<const Value>(decode<Value>(in)) : nullptr;
  } else if constexpr (detail::is_instance<T, std::variant>) {
    return detail::decode_alternative<T>(in, decode<std::uint8_t>(in));
  } else if constexpr (detail::Record<T>) {
    return detail::decode_record<T>(in);
  } else if constexpr (detail::Container<T>) {
    return detail::decode_container<T>(in);
  } else {
    detail::refuse_to_serialise<T>();
  }
}

}  // namespace hibana
