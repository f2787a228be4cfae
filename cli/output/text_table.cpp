#include "text_table.hpp"

#include <utility>

namespace hibana::cli {

TextTable::TextTable(RowFormat format, Destination& destination)
    : format_(std::move(format)), destination_(destination), aligner_(format_.columns) {}

void TextTable::write_header() {
  if (format_.format == Format::json) destination_.write("[");
  if (format_.format != Format::csv) return;
  RowWriter header(format_);
  for (const std::string& name : format_.columns) header.text(name);
  for (const Piece& piece : header.take()) write_rows({piece.data(), piece.size()});
}

void TextTable::write_rows(std::string_view rows) {
  if (format_.format == Format::csv) return csv_.write(rows);
  destination_.write(format_.format == Format::table ? aligner_.add(rows) : rows);
}

void TextTable::write(std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    std::string_view rows(piece.data(), piece.size());
    if (!std::exchange(started_, true)) {
      write_header();
      if (format_.format == Format::json) rows.remove_prefix(1);  // the comma before a row
    }
    write_rows(rows);
  }
}

std::vector<std::string> TextTable::finish() {
  if (!started_) write_header();
  if (format_.format == Format::json) destination_.write("\n]\n");
  if (format_.format == Format::table) destination_.write(aligner_.flush());
  csv_.finish();
  return {};
}

}  // namespace hibana::cli
