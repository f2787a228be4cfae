#include "engine/elements/encoder.hpp"

#include <algorithm>
#include <utility>

#include "engine/elements/checked.hpp"

namespace nb = nanobind;

namespace hibana::python {
namespace {

/// Deeper tuples are pickled, which keeps those that share their parts from growing.
constexpr int deepest_tuple = 6;
constexpr std::size_t most_pickled_ever = 1024;

bool write_integer(TagStream& stream, PyObject* value) {
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
  if (overflow != 0) return false;
  if (std::in_range<std::int32_t>(number)) {
    stream.add(Tag::small_integer, static_cast<std::int32_t>(number));
  } else {
    stream.add(Tag::integer, number);
  }
  return true;
}

bool write_text(TagStream& stream, PyObject* value) {
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value, &size);
  if (text == nullptr) {  // It holds a lone surrogate.
    PyErr_Clear();
    return false;
  }
  stream.add_string(Tag::text, {text, static_cast<std::size_t>(size)});
  return true;
}

/// Subclasses do not count, as they must come back as what they are.
bool write_plain(TagStream& stream, PyObject* value) {
  if (PyLong_CheckExact(value)) return write_integer(stream, value);
  if (PyUnicode_CheckExact(value)) return write_text(stream, value);
  if (PyFloat_CheckExact(value)) {
    stream.add(Tag::real, PyFloat_AS_DOUBLE(value));
  } else if (value == Py_None) {
    stream.add(Tag::none);
  } else if (PyBool_Check(value)) {
    stream.add(value == Py_True ? Tag::yes : Tag::no);
  } else if (PyBytes_CheckExact(value)) {
    stream.add_string(
        Tag::bytes, {PyBytes_AS_STRING(value), static_cast<std::size_t>(PyBytes_GET_SIZE(value))});
  } else {
    return false;
  }
  return true;
}

std::vector<nb::object> views_of(const nb::object& pieces) {
  std::vector<nb::object> views;
  for (const nb::handle piece : pieces) {
    views.push_back(checked(PyMemoryView_FromObject(piece.ptr())));
  }
  return views;
}

std::string_view bytes_of(const nb::object& view) {
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  return {static_cast<const char*>(buffer.buf), static_cast<std::size_t>(buffer.len)};
}

std::string joined(const std::vector<nb::object>& views) {
  std::string bytes;
  for (const nb::object& view : views) bytes += bytes_of(view);
  return bytes;
}

}  // namespace

Encoder::Encoder(int targets, std::size_t most_bytes, nb::handle pickle, Emit emit)
    : open_(targets), most_bytes_(most_bytes), pickle_(pickle), emit_(emit) {}

void Encoder::add(int target, PyObject* element) {
  if (watched_.is_valid() && watched_has_changed()) pickle_singly();
  Open& chunk = open_[target];
  write(chunk, element, 0);
  ++chunk.count;
  if (chunk.stream.size() + chunk.pickled_bytes >= most_bytes_ ||
      chunk.pickled.size() >= most_pickled_) {
    flush(target);
  }
}

void Encoder::finish() {
  for (int target = 0; target < std::ssize(open_); ++target) {
    if (open_[target].count > 0) flush(target);
  }
}

void Encoder::write(Open& chunk, PyObject* value, int depth) {
  if (PyTuple_CheckExact(value) && depth < deepest_tuple && PyTuple_GET_SIZE(value) <= UINT8_MAX) {
    const Py_ssize_t size = PyTuple_GET_SIZE(value);
    chunk.stream.add(Tag::tuple, static_cast<std::uint8_t>(size));
    for (Py_ssize_t i = 0; i < size; ++i) write(chunk, PyTuple_GET_ITEM(value, i), depth + 1);
  } else if (!write_plain(chunk.stream, value)) {
    chunk.stream.add(Tag::pickled);
    chunk.pickled.push_back(nb::borrow(value));
    chunk.pickled_bytes += guess_bytes(value);
  }
}

// Arrays and tables know their size.
std::size_t Encoder::guess_bytes(PyObject* value) {
  constexpr std::size_t each = 8;
  if (PyList_Check(value)) return each * PyList_GET_SIZE(value);
  if (PyDict_Check(value)) return 2 * each * PyDict_GET_SIZE(value);
  const nb::handle type = nb::handle(value).type();
  if (!type.is(last_type_)) {
    last_type_ = nb::borrow(type);
    last_type_has_nbytes_ = nb::hasattr(type, "nbytes");
  }
  std::size_t bytes = each;
  if (last_type_has_nbytes_) nb::try_cast(nb::getattr(value, "nbytes", nb::none()), bytes);
  return std::min(bytes, most_bytes_);
}

void Encoder::flush(int target) {
  Open chunk = std::exchange(open_[target], {});
  std::string head = chunk.stream.finish();
  if (chunk.pickled.empty()) {
    emit_(target, chunk.count, std::array{std::string_view(head)});
    return;
  }
  nb::list values;
  for (const nb::object& value : chunk.pickled) values.append(value);
  const std::vector<nb::object> views = views_of(pickle_(values));
  const auto add_size = [&](std::uint64_t size) {
    head.append(reinterpret_cast<const char*>(&size), sizeof size);
  };
  add_size(views.size());
  for (const nb::object& view : views) add_size(bytes_of(view).size());

  static constexpr std::array<char, piece_alignment> padding{};
  std::vector<std::string_view> parts{head};
  std::size_t size = head.size();
  for (const nb::object& view : views) {
    size += parts.emplace_back(padding.data(), -size % piece_alignment).size();
    size += parts.emplace_back(bytes_of(view)).size();
  }
  emit_(target, chunk.count, parts);
  const std::size_t would_fit = chunk.pickled.size() * most_bytes_ / size;
  if (singly_ || would_fit < 2) {
    most_pickled_ = 1;
  } else if (watches_left_ > 0) {
    --watches_left_;
    watched_ = values;
    watched_bytes_ = joined(views);
  } else {
    most_pickled_ = std::min({would_fit, 4 * most_pickled_, most_pickled_ever});
  }
}

bool Encoder::watched_has_changed() {
  return joined(views_of(pickle_(std::exchange(watched_, {})))) != watched_bytes_;
}

std::vector<Chunk> encode_all(nb::handle elements, nb::handle pickle) {
  std::vector<Chunk> chunks;
  const auto keep = [&](int /*target*/, std::int64_t count, Parts parts) {
    std::string& bytes = chunks.emplace_back(0, count).bytes;
    std::size_t size = 0;
    for (const std::string_view part : parts) size += part.size();
    bytes.reserve(size);
    for (const std::string_view part : parts) bytes += part;
  };
  Encoder encoder(1, chunk_bytes, pickle, keep);
  for (const nb::handle element : elements) encoder.add(0, element.ptr());
  encoder.finish();
  return chunks;
}

}  // namespace hibana::python
