#pragma once

// Columns on their way between Python and C++. `hibana._columns` makes and checks those that come
// in. They look at Python's memory and keep it alive, and any thread may read them without the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/decimal.hpp"

namespace hibana::python {

/// Any contiguous array of one dimension.
using Buffer =
    nanobind::ndarray<nanobind::ro, nanobind::ndim<1>, nanobind::c_contig, nanobind::device::cpu>;

/// Finite numbers.
class NumberColumn {
 public:
  using Values = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>,
                              std::span<const float>, std::span<const double>>;

  explicit NumberColumn(Buffer buffer);

  [[nodiscard]] std::size_t size() const { return buffer_.size(); }
  [[nodiscard]] const Values& values() const { return values_; }

  /// Fills `out` with the rows from `first` on.
  template <class Number>
  void read(std::size_t first, std::span<Number> out) const {
    std::visit(
        [&](auto values) {
          for (std::size_t i = 0; i < out.size(); ++i) {
            out[i] = static_cast<Number>(values[first + i]);
          }
        },
        values_);
  }
  /// A float is the decimal that Python prints for it, so 0.1 and 0.2 add up to 0.3.
  void read(std::size_t first, std::span<Decimal> out) const;

 private:
  Buffer buffer_;
  Values values_;
};

/// Ids, none of them missing. An integer stands for its decimal spelling, as everywhere.
class IdColumn {
 public:
  /// Of 32 or 64 bits with a sign, or 64 without.
  [[nodiscard]] static IdColumn of_integers(Buffer integers);
  /// Arrow's layout of strings: a pair of offsets and bytes for each chunk.
  [[nodiscard]] static IdColumn of_text(std::vector<std::pair<Buffer, Buffer>> chunks);
  /// Row `i` is `categories[codes[i]]`. A category that no row uses is no id.
  [[nodiscard]] static IdColumn of_categories(Buffer codes, IdColumn categories);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Fills `codes` with the encoder's codes for the rows from `first` on. A call may take time for
  /// each category, so ask for many rows at once.
  void encode(std::size_t first, IdEncoder& encoder, std::span<std::uint32_t> codes) const;
  /// Calls `visit` with the id of each row, in order. A view lasts only for its call.
  void for_each(FunctionRef<void(IdView)> visit) const;
  [[nodiscard]] IdList list() const;

 private:
  template <class Visit>
  void visit_rows(std::size_t first, std::size_t count, Visit visit) const;

  std::size_t size_ = 0;
  Buffer integers_;
  std::vector<std::pair<Buffer, Buffer>> text_;
  std::shared_ptr<const IdColumn> categories_;
};

template <class T>
using NumpyArray = nanobind::ndarray<nanobind::numpy, T>;

/// A NumPy array that takes over a vector's memory. It needs the GIL.
template <class T, class Allocator>
[[nodiscard]] NumpyArray<T> to_numpy(std::vector<T, Allocator> values,
                                     std::initializer_list<std::size_t> shape) {
  using Vector = std::vector<T, Allocator>;
  auto owned = std::make_unique<Vector>(std::move(values));
  T* data = owned->data();
  const nanobind::capsule owner(owned.get(),
                                [](void* held) noexcept { delete static_cast<Vector*>(held); });
  std::ignore = owned.release();
  return NumpyArray<T>(data, shape, owner);
}

template <class T, class Allocator>
[[nodiscard]] NumpyArray<T> to_numpy(std::vector<T, Allocator> values) {
  const std::size_t size = values.size();
  return to_numpy(std::move(values), {size});
}

/// An array of `int64`, in the list's own memory, if all the ids are numbers of up to 18 digits,
/// and otherwise a list of `str`. Pass either to `hibana._columns.id_array`. It needs the GIL.
[[nodiscard]] nanobind::object ids_to_python(IdList ids);

void bind_columns(nanobind::module_& module);

}  // namespace hibana::python
