#pragma once

// How C++ values are stored in the binary format (docs/binary-format.md). Stored files depend on
// every line of this, so unlike `Codec` it follows neither the build nor the release.

#include <string>
#include <utility>
#include <vector>

#include "hibana/files/binary_stream.hpp"
#include "hibana/files/stored_types.hpp"
#include "hibana/plan/output.hpp"

namespace hibana::detail {

template <class T>
concept StoredAsNumber = StoredAsReal<T> || (std::integral<T> && !std::same_as<T, bool>);

/// A list that is stored as it lies in memory.
template <class T>
concept NumberList = RawContainer<T> && StoredAsNumber<typename T::value_type>;

/// The name of all that matters to a type's stored form, such as `(text,list<i64>)`.
template <class T, int Depth = 0>
std::string shape_of() {
  const auto inner = []<class... Part> {
    std::string all;
    ((all += (all.empty() ? "" : ",") + shape_of<Part, Depth + 1>()), ...);
    return all;
  };
  if constexpr (Depth > 32) {
    static_assert(false, "A type that contains itself cannot be stored in a binary file.");
  } else if constexpr (StoredAsText<T>) {
    return "text";
  } else if constexpr (std::same_as<T, bool>) {
    return "bool";
  } else if constexpr (std::is_enum_v<T>) {
    return shape_of<std::underlying_type_t<T>>();
  } else if constexpr (StoredAsNumber<T>) {
    // Whether `char` has a sign depends on the processor.
    constexpr bool is_signed = std::is_signed_v<T> && !std::same_as<T, char>;
    return (StoredAsReal<T> ? "f" : is_signed ? "i" : "u") + std::to_string(8 * sizeof(T));
  } else if constexpr (is_instance<T, std::optional>) {
    return "optional<" + shape_of<typename T::value_type, Depth + 1>() + ">";
  } else if constexpr (is_instance<T, std::variant>) {
    return [&]<class... Part>(std::type_identity<std::variant<Part...>>) {
      return "variant<" + inner.template operator()<Part...>() + ">";
    }(std::type_identity<T>{});
  } else if constexpr (is_std_array<T>) {
    static_assert(std::tuple_size_v<T> > 0, "An array of no elements cannot be stored.");
    return "array<" + shape_of<typename T::value_type, Depth + 1>() + "," +
           std::to_string(std::tuple_size_v<T>) + ">";
  } else if constexpr (DenseMatrix<T>) {
    return "matrix<" + shape_of<typename T::Scalar>() + ">";
  } else if constexpr (Record<T>) {
    return "(" + with_field_types<T>(inner) + ")";
  } else if constexpr (StoredAsList<T>) {
    return "list<" + shape_of<typename T::value_type, Depth + 1>() + ">";
  } else {
    static_assert(false,
                  "This type has no stored form: a Codec follows the build, and a file must "
                  "outlive it. Map the elements to numbers, text, plain structs and containers.");
  }
}

template <class T>
void write_binary(BinaryWriter& out, const T& value) {
  if constexpr (StoredAsText<T>) {
    out.text(text_of(value));
  } else if constexpr (Scalar<T>) {
    out.write(&value, sizeof value);
  } else if constexpr (is_instance<T, std::optional>) {
    write_binary(out, value.has_value());
    if (value) write_binary(out, *value);
  } else if constexpr (is_instance<T, std::variant>) {
    out.count(value.index());
    std::visit([&](const auto& held) { write_binary(out, held); }, value);
  } else if constexpr (DenseMatrix<T>) {
    out.count(static_cast<std::uint64_t>(value.rows()));
    out.count(static_cast<std::uint64_t>(value.cols()));
    for (const auto element : value.reshaped()) write_binary(out, element);
  } else if constexpr (Record<T>) {
    std::apply([&](const auto&... field) { (write_binary(out, field), ...); }, fields_of(value));
    if constexpr (std::is_empty_v<T>) out.count(0);
  } else {
    if constexpr (!is_std_array<T>) out.count(value.size());
    if constexpr (NumberList<T>) {
      if (!value.empty()) out.write(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (const typename T::value_type& element : value) write_binary(out, element);
    }
  }
}

template <class T>
T read_binary(BinaryReader& in);

template <class Variant, std::size_t Index = 0>
Variant read_alternative(BinaryReader& in, std::uint64_t index) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    in.fail();
  } else {
    if (index != Index) return read_alternative<Variant, Index + 1>(in, index);
    return Variant(std::in_place_index<Index>,
                   read_binary<std::variant_alternative_t<Index, Variant>>(in));
  }
}

template <class T>
T read_matrix(BinaryReader& in) {
  const auto extent = [&](int fixed, int most) {
    const auto stored = static_cast<std::ptrdiff_t>(in.count());
    if (stored < 0) in.fail();
    if ((fixed >= 0 && stored != fixed) || (most >= 0 && stored > most)) {
      in.fail("holds a matrix of another size");
    }
    return stored;
  };
  const std::ptrdiff_t rows = extent(T::RowsAtCompileTime, T::MaxRowsAtCompileTime);
  const std::ptrdiff_t columns = extent(T::ColsAtCompileTime, T::MaxColsAtCompileTime);
  std::ptrdiff_t size = 0;
  if (__builtin_mul_overflow(rows, columns, &size)) in.fail();
  // The elements come first, so that a size that the file only declares takes no memory.
  std::vector<typename T::Scalar> elements;
  for (; size > 0; --size) elements.push_back(read_binary<typename T::Scalar>(in));
  T matrix;
  matrix.resize(rows, columns);
  for (std::size_t at = 0; auto& element : matrix.reshaped()) element = elements[at++];
  return matrix;
}

template <class T>
T read_binary(BinaryReader& in) {
  if constexpr (StoredAsText<T>) {
    return T(in.text());
  } else if constexpr (std::same_as<T, bool>) {
    return read_binary<std::uint8_t>(in) != 0;
  } else if constexpr (Scalar<T>) {
    T value;
    in.read(&value, sizeof value);
    return value;
  } else if constexpr (is_instance<T, std::optional>) {
    return read_binary<bool>(in) ? T(std::in_place, read_binary<typename T::value_type>(in)) : T();
  } else if constexpr (is_instance<T, std::variant>) {
    return read_alternative<T>(in, in.count());
  } else if constexpr (is_std_array<T>) {
    T array;
    for (auto& element : array) element = read_binary<typename T::value_type>(in);
    return array;
  } else if constexpr (DenseMatrix<T>) {
    return read_matrix<T>(in);
  } else if constexpr (Record<T>) {
    T record = read_record<T>([&]<class Field> { return read_binary<Field>(in); });
    if constexpr (std::is_empty_v<T>) in.count();
    return record;
  } else if constexpr (NumberList<T>) {
    T list(in.length());
    if (!list.empty()) in.read(list.data(), list.size() * sizeof(typename T::value_type));
    return list;
  } else {
    static_assert(Container<T>, "Read a list into a container such as std::vector.");
    T list;
    for (std::size_t left = in.length(); left > 0; --left) {
      list.insert(list.end(), read_binary<typename Assignable<typename T::value_type>::type>(in));
    }
    return list;
  }
}

template <class T>
struct ReadBinary {
  static void operator()(Task& task, Sink sink, const std::vector<BinaryFile>& files) {
    BinaryReader in(files[static_cast<std::size_t>(task.partition())], shape_of<T>());
    Output<T> output(task, sink);
    while (in.more()) output.push(read_binary<T>(in));
    output.flush();
  }
};

template <class T>
struct WriteBinary {
  static void operator()(Task& task, ByteSink file) {
    BinaryWriter out({shape_of<T>(), static_cast<std::uint64_t>(task.partition()),
                      static_cast<std::uint64_t>(task.partitions())},
                     file);
    for_each_element<T>(task, 0, [&](const T& element) { write_binary(out, element); });
    out.finish();
  }
};

}  // namespace hibana::detail
