#include "engine/elements/decoder.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "engine/bindings.hpp"
#include "engine/elements/checked.hpp"
#include "engine/elements/chunk.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

template <class Value>
Value take(const char*& at) {
  Value value{};
  std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value);
  return value;
}

/// The list of a chunk's pickled values, whose account begins at `at`.
nb::object unpickle(std::string_view bytes, const char* at, nb::handle owner) {
  std::vector<std::uint64_t> sizes(take<std::uint64_t>(at));
  for (std::uint64_t& size : sizes) size = take<std::uint64_t>(at);
  const nb::object held = owner ? nb::borrow(owner) : nb::bytearray(bytes.data(), bytes.size());
  const nb::object all = checked(PyMemoryView_FromObject(held.ptr()));
  nb::list pieces;
  std::size_t end = at - bytes.data();
  for (const std::uint64_t size : sizes) {
    const std::size_t begin = end + -end % piece_alignment;
    end = begin + size;
    pieces.append(all[nb::slice(begin, end)]);
  }
  const nb::object pickle = pieces.attr("pop")(0);
  return nb::module_::import_("pickle").attr("loads")(pickle, "buffers"_a = pieces);
}

class StreamReader {
 public:
  StreamReader(std::string_view bytes, nb::handle owner) : at_(bytes.data()) {
    const auto size = take<std::uint64_t>(at_);
    end_ = at_ + size;
    if (end_ != bytes.end()) pickled_ = unpickle(bytes, end_, owner);
  }

  [[nodiscard]] bool done() const { return at_ == end_; }

  [[gnu::always_inline]] nb::object next() {
    switch (const auto tag = take<Tag>(at_)) {
      case Tag::none:
        return nb::none();
      case Tag::no:
      case Tag::yes:
        return nb::bool_(tag == Tag::yes);
      case Tag::small_integer:
        return checked(PyLong_FromLong(take<std::int32_t>(at_)));
      case Tag::integer:
        return checked(PyLong_FromLongLong(take<std::int64_t>(at_)));
      case Tag::real:
        return checked(PyFloat_FromDouble(take<double>(at_)));
      case Tag::text: {
        const auto text = string();  // A line of a file may not be UTF-8.
        return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
      }
      case Tag::bytes: {
        const auto bytes = string();
        return checked(PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes)));
      }
      case Tag::tuple:
        return tuple();
      case Tag::pickled:
        return nb::borrow(PyList_GET_ITEM(pickled_.ptr(), pickled_taken_++));
    }
    std::unreachable();
  }

  /// As `zip` does, this fills the tuple that it gave last if nobody else holds that any more.
  nb::object next_in_place() {
    if (pickled_.is_valid() || static_cast<Tag>(*at_) != Tag::tuple) return next();
    const int size = static_cast<std::uint8_t>(at_[1]);
    PyObject* last = last_.ptr();
    if (last == nullptr || PyUnstable_Object_IsUniquelyReferenced(last) == 0 ||
        PyTuple_GET_SIZE(last) != size) {
      return last_ = next();
    }
    at_ += 2;
    auto* fields = reinterpret_cast<PyTupleObject*>(last);
    fields->ob_hash = -1;
    for (PyObject*& field : std::span(&fields->ob_item[0], size)) {
      Py_DECREF(std::exchange(field, next().release().ptr()));
    }
    return last_;
  }

 private:
  std::string_view string() {
    std::uint64_t size = take<std::uint8_t>(at_);
    if (size == long_length) size = take<std::uint64_t>(at_);
    return {std::exchange(at_, at_ + size), size};
  }

  [[gnu::noinline]] nb::object tuple() {
    const int size = take<std::uint8_t>(at_);
    const Py_ssize_t taken_before = pickled_taken_;
    nb::object fields = checked(PyTuple_New(size));
    for (int i = 0; i < size; ++i) PyTuple_SET_ITEM(fields.ptr(), i, next().release().ptr());
    // Plain values make no cycle, so the collector need never visit this.
    if (pickled_taken_ == taken_before) PyObject_GC_UnTrack(fields.ptr());
    return fields;
  }

  const char* at_;
  const char* end_ = nullptr;
  nb::object last_;
  nb::object pickled_;
  Py_ssize_t pickled_taken_ = 0;
};

struct Elements {
  nb::bytearray chunk;
  StreamReader reader;
};

PyObject* next_element(PyObject* self) {
  StreamReader& reader = nb::inst_ptr<Elements>(self)->reader;
  try {
    return reader.done() ? nullptr : reader.next_in_place().release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
    return nullptr;
  }
}

}  // namespace

void bind_decoder(nb::module_& module) {
  static std::array<PyType_Slot, 3> slots{{{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                                           {Py_tp_iternext, reinterpret_cast<void*>(next_element)},
                                           {0, nullptr}}};
  // Python meets it only as an iterator, and its slots have no signatures for the stubs.
  nb::class_<Elements>(module, "Elements", nb::type_slots(slots.data())).release();
  nb::delattr(module, "Elements");
}

nb::iterator elements_of(nb::bytearray chunk) {
  StreamReader reader({chunk.c_str(), chunk.size()}, chunk);
  return nb::iter(nb::cast(Elements{std::move(chunk), std::move(reader)}));
}

void decode_chunk(std::string_view bytes, nb::list& elements) {
  for (StreamReader reader(bytes, {}); !reader.done();) {
    if (PyList_Append(elements.ptr(), reader.next().ptr()) != 0) throw nb::python_error();
  }
}

}  // namespace hibana::python
