#pragma once

#include <string>

#include "hibana/operators/lines.hpp"

namespace hibana::detail {

/// Jobs that write a folder of parts.
template <class T>
struct Saving {
  /// Writes a line for each element to `folder/part-00000`..., then `_SUCCESS`. The fields of a
  /// pair or struct are separated by tabs. The folder must not exist, and appears whole or not at
  /// all.
  void save_as_text_file(this const Dataset<T>& self, const std::string& folder) {
    save_text(narrow<std::string>(self.node(), "to_lines", {}, ToLines<T>{}).node(), folder);
  }
};

}  // namespace hibana::detail
