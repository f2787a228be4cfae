#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hibana::cli {

enum class Format : std::uint8_t {
  table,  // aligned for reading
  csv,
  json,   // an array with an object for each row
  plain,  // cells between spaces, with no header and no quoting
  xlsx,
  parquet,
};

/// All that a task needs to write rows. It travels to executors as an argument.
struct RowFormat {
  Format format = Format::csv;
  bool terminal = false;  // whether a terminal will show the text
  std::vector<std::string> columns;
};

}  // namespace hibana::cli
