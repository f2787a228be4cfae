#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hibana/io/text_source.hpp"

namespace hibana::detail {

/// Where one file keeps the caller's columns.
struct CsvLayout {
  char separator = ',';
  /// The field of each column, from 0.
  std::vector<std::uint32_t> fields;
  /// The fields that a row must have, and how many of a row's may be filled.
  std::uint32_t least = 0;
  std::uint32_t most = 0;
  /// Whether the header has blanks around its fields, so that those of the rows mean nothing.
  bool padded = false;
};

/// Finds the header that has all `names`, and moves the file's start past it. With `separator` 0,
/// the header shows it. An empty file needs no header; otherwise a lack is an `InputError`.
[[nodiscard]] CsvLayout take_csv_header(TextFile& file, const std::vector<std::string>& names,
                                        char separator);

}  // namespace hibana::detail
