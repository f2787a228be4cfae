// `list.sort` waits for memory at each comparison once its keys outgrow the cache, and so does
// whoever then walks the elements. This sorts a 64-bit rank of each key, asks Python only where the
// ranks cannot tell, and fetches the elements ahead as it gives them up.

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "engine/bindings.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

/// A rank in the high half, and the element's place in the low.
__extension__ using Entry = unsigned __int128;

constexpr std::uint64_t sign = std::uint64_t{1} << 63U;

/// The field that decides first between tuples, and how deep it lies.
struct Lead {
  PyObject* value;
  int depth = 0;

  explicit Lead(PyObject* key) : value(key) {
    for (; PyTuple_CheckExact(value) && PyTuple_GET_SIZE(value) > 0; ++depth) {
      value = PyTuple_GET_ITEM(value, 0);
    }
  }
};

/// A byte for each of the first characters. One that needs more is the last that counts.
std::uint64_t rank_of_text(PyObject* text) {
  std::uint64_t rank = 0;
  const Py_ssize_t length = std::min<Py_ssize_t>(PyUnicode_GET_LENGTH(text), sizeof rank);
  for (Py_ssize_t i = 0; i < length; ++i) {
    const std::uint64_t byte = std::min<Py_UCS4>(PyUnicode_READ_CHAR(text, i), UINT8_MAX);
    rank |= byte << (56U - 8U * static_cast<unsigned>(i));
    if (byte == UINT8_MAX) break;
  }
  return rank;
}

/// Of two values of one type, the one with the lower rank is the less.
std::optional<std::uint64_t> rank_of(PyObject* value) {
  if (PyUnicode_CheckExact(value)) return rank_of_text(value);
  if (PyLong_CheckExact(value)) {
    int overflow = 0;
    const std::uint64_t bits = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow == 0) return bits ^ sign;
  } else if (PyFloat_CheckExact(value) && !std::isnan(PyFloat_AS_DOUBLE(value))) {
    const auto bits = std::bit_cast<std::uint64_t>(PyFloat_AS_DOUBLE(value) + 0.0);
    return bits >= sign ? ~bits : bits | sign;
  }
  return std::nullopt;
}

class Sorted {
 public:
  Sorted(const nb::list& elements, const nb::list& keys, bool reverse) {
    if (keys.size() != elements.size()) throw nb::value_error("the lengths differ");
    if (keys.size() == 0) return;
    const std::vector<Entry> order = order_of(keys, reverse);
    elements_.reserve(order.size());
    // Each is taken from the list without being touched, which would be a wait for memory.
    for (const Entry entry : order) {
      PyObject*& slot = PySequence_Fast_ITEMS(elements.ptr())[place_of(entry)];
      elements_.push_back(nb::steal(std::exchange(slot, Py_None)));
    }
  }

  nb::list drain() {
    constexpr std::size_t most = 64;
    const auto next = std::span(elements_).subspan(drained_);
    const auto batch = next.first(std::min(most, next.size()));
    drained_ += batch.size();
    for (const nb::object& element : batch) __builtin_prefetch(element.ptr());
    nb::list elements;
    for (nb::object& element : batch) {
      fetch_fields(element.ptr());
      elements.append(std::exchange(element, {}));
    }
    return elements;
  }

 private:
  static Py_ssize_t place_of(Entry entry) { return static_cast<Py_ssize_t>(entry); }

  static void fetch_fields(PyObject* element) {
    if (!PyTuple_Check(element)) return;
    for (Py_ssize_t i = 0; i < std::min<Py_ssize_t>(PyTuple_GET_SIZE(element), 4); ++i) {
      __builtin_prefetch(PyTuple_GET_ITEM(element, i));
    }
  }

  static std::vector<Entry> order_of(const nb::list& keys, bool reverse) {
    std::vector<Entry> order(keys.size());
    const Lead first(PyList_GET_ITEM(keys.ptr(), 0));
    for (std::size_t place = 0; place < order.size(); ++place) {
      const Lead lead(PyList_GET_ITEM(keys.ptr(), place));
      const auto rank = rank_of(lead.value);
      if (!rank || lead.depth != first.depth || Py_TYPE(lead.value) != Py_TYPE(first.value)) {
        std::iota(order.begin(), order.end(), Entry{0});
        sort_in_python(order, keys, reverse);
        return order;
      }
      order[place] = Entry{reverse ? ~*rank : *rank} << 64U | place;
    }
    boost::sort::pdqsort_branchless(order.begin(), order.end());
    if (first.depth == 0 && !PyUnicode_CheckExact(first.value)) return order;
    const auto same_rank = [](Entry left, Entry right) { return left >> 64U == right >> 64U; };
    for (const auto ties : std::views::chunk_by(order, same_rank)) {
      if (ties.size() > 1) sort_in_python(ties, keys, reverse);
    }
    return order;
  }

  /// The entries keep their ranks, which are all the same.
  static void sort_in_python(std::span<Entry> entries, const nb::list& keys, bool reverse) {
    nb::list places;
    for (const Entry entry : entries) places.append(place_of(entry));
    places.attr("sort")("key"_a = keys.attr("__getitem__"), "reverse"_a = reverse);
    for (std::size_t i = 0; Entry& entry : entries) {
      entry = entry >> 64U << 64U | nb::cast<std::size_t>(places[i++]);
    }
  }

  std::vector<nb::object> elements_;
  std::size_t drained_ = 0;
};

}  // namespace

void bind_sorted(nb::module_& module) {
  nb::class_<Sorted>(module, "Sorted")
      .def(nb::init<const nb::list&, const nb::list&, bool>(), "elements"_a, "keys"_a, "reverse"_a,
           "Takes the elements, and leaves None in their places. Equal keys keep their order.")
      .def("drain", &Sorted::drain, "Gives up the next elements; at the end, none.");
}

}  // namespace hibana::python
