#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/elements/chunk.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::python {

/// A chunk's bytes, in parts that still lie in the objects which own them.
using Parts = std::span<const std::string_view>;

/// Cuts Python objects into chunks for any number of targets. All of it needs the GIL.
///
/// What has no tag is pickled a chunk at a time, which is wrong if a function fills one object
/// again and again. So the first few such elements are watched, and if one changes once it is
/// handed over, all are pickled as they come.
class Encoder {
 public:
  using Emit = FunctionRef<void(int target, std::int64_t count, Parts)>;

  /// `pickle(list)` gives the pieces: a pickle, and then its buffers. `emit` must outlive this.
  Encoder(int targets, std::size_t most_bytes, nanobind::handle pickle, Emit emit);

  void add(int target, PyObject* element);
  void finish();
  void pickle_singly() { singly_ = true; }

 private:
  struct Open {
    TagStream stream;
    std::int64_t count = 0;
    std::vector<nanobind::object> pickled;
    std::size_t pickled_bytes = 0;  ///< As far as can be told beforehand.
  };

  void write(Open& chunk, PyObject* value, int depth);
  std::size_t guess_bytes(PyObject* value);
  void flush(int target);
  bool watched_has_changed();

  std::vector<Open> open_;
  std::size_t most_bytes_;
  /// An object's size shows only once it is pickled, so this follows from the chunks so far.
  std::size_t most_pickled_ = 1;
  bool singly_ = false;
  int watches_left_ = 3;
  nanobind::object watched_;  ///< The values of the latest chunk, until the next element comes.
  std::string watched_bytes_;
  nanobind::handle pickle_;
  Emit emit_;
  nanobind::object last_type_;
  bool last_type_has_nbytes_ = false;
};

/// All of `elements`, in order.
std::vector<Chunk> encode_all(nanobind::handle elements, nanobind::handle pickle);

}  // namespace hibana::python
