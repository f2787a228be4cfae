#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "destination.hpp"
#include "heading.hpp"
#include "hibana/io/parquet_writer.hpp"
#include "table.hpp"

namespace hibana::cli {

/// A result as Parquet. It takes cells from left to right, and gives each its column's type.
class ParquetFile {
 public:
  ParquetFile(std::span<const Heading> headings, Destination& destination, int threads);

  void add(std::size_t /*column*/, std::monostate /*none*/) { writer_.null(); }
  void add(std::size_t /*column*/, std::string_view text) { writer_.text(text); }
  void add(std::size_t column, std::int64_t value);
  void add(std::size_t column, double value);

  std::vector<std::string> finish();

 private:
  std::span<const Heading> headings_;
  ParquetWriter writer_;
};

/// As `make_table`, on up to `threads` threads.
std::unique_ptr<Table> make_parquet_table(std::vector<Heading> headings, Destination& destination,
                                          int threads);

}  // namespace hibana::cli
