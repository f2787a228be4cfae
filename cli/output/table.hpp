#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "destination.hpp"
#include "heading.hpp"
#include "row_writer.hpp"

namespace hibana::cli {

/// The driver's end of a table: it joins the pieces, in order, into one result.
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table(Table&&) = delete;
  Table& operator=(const Table&) = delete;
  Table& operator=(Table&&) = delete;
  virtual ~Table() = default;

  virtual void write(std::span<const Piece> pieces) = 0;
  /// Writes the last bytes, and returns what the user should know of the result.
  virtual std::vector<std::string> finish() = 0;
};

/// Throws `InputError` if the library for the format cannot be loaded.
void require_format(Format format);

std::unique_ptr<Table> make_table(const RowFormat& format, std::vector<Heading> headings,
                                  Destination& destination);

}  // namespace hibana::cli
