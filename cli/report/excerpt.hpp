#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "hibana/io/json_text.hpp"
#include "output/heading.hpp"
#include "output/row_writer.hpp"

namespace hibana::cli {

/// The first rows of a table and the number of all, read back from the pieces as they pass. So the
/// tasks that write rows do no more for a report than without one.
class Excerpt {
 public:
  static constexpr std::size_t most_rows = 100;

  Excerpt(Format format, std::vector<Heading> headings)
      : format_(format), headings_(std::move(headings)) {}

  void add(std::span<const Piece> pieces);
  [[nodiscard]] JsonText json() const;

 private:
  void add_typed(std::string_view rows);
  void add_row(std::string_view row);
  void add_cell(std::string_view text);

  Format format_;
  std::vector<Heading> headings_;
  std::vector<JsonText> cells_;
  std::uint64_t rows_ = 0;
};

/// The JSON of an excerpt, for rows that are only in the report. `cells` go row by row.
[[nodiscard]] JsonText table_json(std::span<const Heading> headings,
                                  std::span<const JsonText> cells, std::uint64_t rows);

}  // namespace hibana::cli
