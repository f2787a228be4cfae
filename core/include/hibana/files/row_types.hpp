#pragma once

// A C++ value as the cells of a row. The fields of nested pairs, tuples and structs are all
// columns.

#include <cstdint>
#include <limits>
#include <vector>

#include "hibana/files/cells.hpp"
#include "hibana/files/stored_types.hpp"

namespace hibana::detail {

/// What a column makes of an empty CSV field.
enum class IfEmpty : std::uint8_t { refuse, empty_text, missing };

template <class T>
concept SpansColumns = Record<T> && !StoredAsText<T>;

template <class T, bool Lists>
consteval bool fits_a_cell() {
  if constexpr (is_instance<T, std::optional>) {
    using Value = T::value_type;
    return !is_instance<Value, std::optional> && fits_a_cell<Value, Lists>();
  } else if constexpr (StoredAsList<T>) {
    return Lists && fits_a_cell<typename T::value_type, Lists>();
  } else {
    return StoredAsText<T> || StoredAsReal<T> || (std::integral<T> && !std::same_as<T, char>);
  }
}

/// An entry for each column of `T`.
template <class T, bool Lists>
std::vector<IfEmpty> columns_of() {
  if constexpr (SpansColumns<T>) {
    return with_field_types<T>([]<class... Field> {
      std::vector<IfEmpty> all;
      (all.append_range(columns_of<Field, Lists>()), ...);
      return all;
    });
  } else {
    static_assert(fits_a_cell<T, Lists>(),
                  "A column holds a number, bool, std::string, Text or Id, or a std::optional of "
                  "one; in JSON lines also a vector of those. Map the rows to such fields, or use "
                  "a binary file.");
    if (is_instance<T, std::optional>) return {IfEmpty::missing};
    return {StoredAsText<T> ? IfEmpty::empty_text : IfEmpty::refuse};
  }
}

/// `in` is a `CellReader` or `ParquetCells`.
template <class T>
T read_cell(auto& in) {
  using Limits = std::numeric_limits<std::conditional_t<std::integral<T>, T, int>>;
  if constexpr (StoredAsText<T>) {
    return T(in.text());
  } else if constexpr (std::same_as<T, bool>) {
    return in.boolean();
  } else if constexpr (std::signed_integral<T>) {
    return static_cast<T>(in.integer(Limits::min(), Limits::max()));
  } else if constexpr (std::unsigned_integral<T>) {
    return static_cast<T>(in.natural(Limits::max()));
  } else if constexpr (StoredAsReal<T>) {
    T value = 0;
    in.real(value);
    return value;
  } else if constexpr (is_instance<T, std::optional>) {
    using Value = T::value_type;
    return in.take_missing(StoredAsText<Value>) ? T() : T(read_cell<Value>(in));
  } else {
    static_assert(Container<T>, "Read a list into a container such as std::vector.");
    T list;
    in.for_each_in_list([&] { list.insert(list.end(), read_cell<typename T::value_type>(in)); });
    return list;
  }
}

/// `next_column` gives the reader of each column in turn.
template <class T>
T read_cells(const auto& next_column) {
  if constexpr (SpansColumns<T>) {
    return read_record<T>([&]<class Field> { return read_cells<Field>(next_column); });
  } else {
    return read_cell<T>(next_column());
  }
}

/// `out` is a `CellWriter` or a `ParquetWriter`.
template <class T>
void write_cells(auto& out, const T& value) {
  if constexpr (StoredAsText<T>) {
    out.text(text_of(value));
  } else if constexpr (std::same_as<T, bool>) {
    out.boolean(value);
  } else if constexpr (std::integral<T>) {
    std::numeric_limits<T>::digits < 64 ? out.integer(static_cast<std::int64_t>(value))
                                        : out.natural(static_cast<std::uint64_t>(value));
  } else if constexpr (StoredAsReal<T>) {
    out.real(value);
  } else if constexpr (is_instance<T, std::optional>) {
    value ? write_cells(out, *value) : void(out.null());
  } else if constexpr (Record<T>) {
    std::apply([&](const auto&... field) { (write_cells(out, field), ...); }, fields_of(value));
  } else {
    out.begin_list();
    for (const typename T::value_type& element : value) write_cells(out, element);
    out.end_list();
  }
}

}  // namespace hibana::detail
