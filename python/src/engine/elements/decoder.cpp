#include "engine/elements/decoder.hpp"

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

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

  nb::object next() {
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

 private:
  std::string_view string() {
    std::uint64_t size = take<std::uint8_t>(at_);
    if (size == long_length) size = take<std::uint64_t>(at_);
    return {std::exchange(at_, at_ + size), size};
  }

  nb::object tuple() {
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
  nb::object pickled_;
  Py_ssize_t pickled_taken_ = 0;
};

}  // namespace

void decode_chunk(std::string_view bytes, nb::list& elements, nb::handle owner) {
  for (StreamReader reader(bytes, owner); !reader.done();) {
    if (PyList_Append(elements.ptr(), reader.next().ptr()) != 0) throw nb::python_error();
  }
}

}  // namespace hibana::python
