#include "columns.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <limits>
#include <string>

#include "hibana/io/to_decimal.hpp"
#include "narrowing.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;

template <class T>
std::span<const T> span_of(const Buffer& buffer) {
  return {static_cast<const T*>(buffer.data()), buffer.size()};
}

/// Calls `visit` with the buffer as a span of whichever of the types it holds.
template <class T, class... Others>
void visit_as(const Buffer& buffer, const auto& visit) {
  if (buffer.dtype() == nb::dtype<T>()) return visit(span_of<T>(buffer));
  if constexpr (sizeof...(Others) > 0) {
    visit_as<Others...>(buffer, visit);
  } else {
    throw nb::type_error("the array's type of element is not supported");
  }
}

/// The usual case in one pass: false unless each number is its own code.
bool copy_own_codes(const Buffer& integers, std::size_t first, std::span<std::uint32_t> codes) {
  std::uint64_t bits = 0;
  visit_as<std::int32_t, std::int64_t, std::uint64_t>(integers, [&](auto numbers) {
    bits = copy_low_bits(numbers.subspan(first, codes.size()), codes.data());
  });
  return bits < IdEncoder::first_interned;
}

}  // namespace

NumberColumn::NumberColumn(Buffer buffer) : buffer_(std::move(buffer)) {
  visit_as<std::int32_t, std::int64_t, float, double>(buffer_,
                                                      [&](auto values) { values_ = values; });
}

void NumberColumn::read(std::size_t first, std::span<Decimal> out) const {
  std::visit(
      [&](auto values) {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = to_decimal(values[first + i]);
      },
      values_);
}

IdColumn IdColumn::of_integers(Buffer integers) {
  IdColumn column;
  column.size_ = integers.size();
  column.integers_ = std::move(integers);
  return column;
}

IdColumn IdColumn::of_text(std::vector<std::pair<Buffer, Buffer>> chunks) {
  IdColumn column;
  for (const auto& [offsets, bytes] : chunks) column.size_ += offsets.size() - 1;
  column.text_ = std::move(chunks);
  return column;
}

IdColumn IdColumn::of_categories(Buffer codes, IdColumn categories) {
  IdColumn column = of_integers(std::move(codes));
  column.categories_ = std::make_shared<const IdColumn>(std::move(categories));
  return column;
}

/// Calls `visit(id, lasts)`, where `lasts` says whether the view outlives the call. Not for
/// categories.
template <class Visit>
void IdColumn::visit_rows(std::size_t first, std::size_t count, Visit visit) const {
  if (integers_.is_valid()) {
    return visit_as<std::int32_t, std::int64_t, std::uint64_t>(integers_, [&](auto numbers) {
      for (const auto number : numbers.subspan(first, count)) {
        if (std::cmp_less_equal(number, IdView::largest_number) &&
            std::cmp_greater_equal(number, -IdView::largest_number)) [[likely]] {
          visit(IdView::of_number(static_cast<std::int64_t>(number)), true);
        } else {
          visit(Id(number).view(), false);
        }
      }
    });
  }
  for (const auto& [offsets, bytes] : text_) {
    const std::size_t rows = offsets.size() - 1;
    const std::size_t skipped = std::min(first, rows);
    const std::size_t taken = std::min(count, rows - skipped);
    const char* text = static_cast<const char*>(bytes.data());
    visit_as<std::int32_t, std::int64_t>(offsets, [&](auto starts) {
      for (std::size_t row = skipped; row < skipped + taken; ++row) {
        visit(IdView(std::string_view(text + starts[row], text + starts[row + 1])), true);
      }
    });
    first -= skipped;
    count -= taken;
  }
}

void IdColumn::encode(std::size_t first, IdEncoder& encoder, std::span<std::uint32_t> codes) const {
  std::uint32_t* code = codes.data();
  if (categories_) {
    constexpr auto unseen = std::numeric_limits<std::uint32_t>::max();
    Array<std::uint32_t> known(categories_->size(), unseen);
    return visit_rows(first, codes.size(), [&](IdView position, bool /*lasts*/) {
      const auto category = static_cast<std::size_t>(position.number());
      if (known[category] == unseen) {
        categories_->visit_rows(category, 1,
                                [&](IdView id, bool) { known[category] = encoder.encode(id); });
      }
      *code++ = known[category];
    });
  }
  if (integers_.is_valid() && copy_own_codes(integers_, first, codes)) return;
  IdEncoder::Batch batch(encoder);
  visit_rows(first, codes.size(), [&](IdView id, bool lasts) {
    batch.encode(id, *code++);
    if (!lasts) batch.finish();
  });
  batch.finish();
}

void IdColumn::for_each(FunctionRef<void(IdView)> visit) const {
  const auto pass_on = [&](IdView id, bool /*lasts*/) { visit(id); };
  if (!categories_) return visit_rows(0, size_, pass_on);
  visit_rows(0, size_, [&](IdView position, bool /*lasts*/) {
    categories_->visit_rows(static_cast<std::size_t>(position.number()), 1, pass_on);
  });
}

IdList IdColumn::list() const {
  IdList ids;
  ids.entries.reserve(size_);
  for_each([&](IdView id) { ids.push_back(id); });
  return ids;
}

nb::object ids_to_python(IdList ids) {
  if (ids.text.empty()) {
    for (std::int64_t& entry : ids.entries) entry >>= 1;
    return nb::cast(to_numpy(std::move(ids.entries)));
  }
  nb::list texts;
  std::string text;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    text.clear();
    ids[row].append_to(text);
    texts.append(nb::str(text.data(), text.size()));
  }
  return texts;
}

void bind_columns(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<NumberColumn>(module, "NumberColumn")
      .def(nb::init<Buffer>(), "values"_a)
      .def("__len__", &NumberColumn::size);
  nb::class_<IdColumn>(module, "IdColumn")
      .def_static("of_integers", &IdColumn::of_integers, "integers"_a)
      .def_static("of_text", &IdColumn::of_text, "chunks"_a)
      .def_static("of_categories", &IdColumn::of_categories, "codes"_a, "categories"_a)
      .def("__len__", &IdColumn::size)
      .def("values", [](const IdColumn& column) { return ids_to_python(column.list()); });
}

}  // namespace hibana::python
