// Turns rows into text where they are, so that a large table is formatted in parallel and the
// driver only copies it out.
#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "cells.hpp"
#include "hibana/array.hpp"
#include "hibana/ids/id.hpp"
#include "hibana/io/decimal.hpp"
#include "hibana/io/digits.hpp"
#include "row_format.hpp"

namespace hibana::cli {

/// Some whole rows of a table, as text or as in `cells.hpp`.
using Piece = Array<char>;

/// In pieces of `Format::table`, the byte before a cell that is aligned to the right.
constexpr char align_right = '\r';

/// Takes cells from left to right; a row ends with its last column.
///
///     RowWriter rows(format);
///     for (const Reached& r : partition) rows.id(r.vertex).real(r.cost);
///     return rows.take();
class RowWriter {
 public:
  explicit RowWriter(const RowFormat& format);

  /// Any bytes. They stay text: in JSON, `7` is written `"7"`.
  RowWriter& text(std::string_view value);

  /// As `text`, and faster for an id that is held as a number.
  RowWriter& id(IdView value) {
    if (!value.is_number()) return text(value.text());
    if (typed_) return digits_as_text(value.number());
    char* out = begin_cell(longest_number);
    if (format_ == Format::json) *out++ = '"';
    out = write_digits(out, value.number());
    if (format_ == Format::json) *out++ = '"';
    return end_cell(out);
  }

  RowWriter& id(const Id& value) { return text(value.str()); }

  template <std::integral T>
  RowWriter& integer(T value) {
    if (typed_) return tagged(CellTag::integer, static_cast<std::int64_t>(value));
    char* out = begin_number(longest_number);
    return end_cell(write_digits(out, value));
  }

  RowWriter& decimal(const Decimal& value) {
    if (typed_) return nearest_double(value);
    return value.scale == 0 ? integer(value.mantissa) : number(value.str());
  }

  /// The shortest text that reads back as the value. Infinity is `inf`, and NaN an empty cell.
  RowWriter& real(double value);
  RowWriter& real(float value);

  /// No value: `null` in JSON.
  RowWriter& empty();

  /// The rows so far, which leave the writer.
  std::vector<Piece> take();

 private:
  static constexpr std::size_t punctuation = 4;  // two quotes, and the end of a row
  static constexpr std::size_t piece_bytes = (std::size_t{4} << 20) - 4096;

  /// Writes what comes before the next cell, and returns room for `bytes` more.
  char* begin_cell(std::size_t bytes) {
    const std::string& prefix = prefixes_[column_];
    const std::size_t needed = used_ + prefix.size() + bytes + punctuation;
    if (needed > open_.size()) [[unlikely]]
      grow(needed);
    char* out = open_.data() + used_;
    if (prefix.size() == 1) {
      *out = prefix[0];
    } else if (!prefix.empty()) {
      std::memcpy(out, prefix.data(), prefix.size());
    }
    return out + prefix.size();
  }

  char* begin_number(std::size_t bytes) {
    char* out = begin_cell(bytes);
    if (format_ == Format::table) *out++ = align_right;
    return out;
  }

  RowWriter& end_cell(char* end) {
    if (++column_ == prefixes_.size()) {
      column_ = 0;
      *end++ = format_ == Format::json ? '}' : '\n';
    }
    used_ = static_cast<std::size_t>(end - open_.data());
    if (used_ >= piece_bytes && column_ == 0) [[unlikely]]
      close_piece();
    return *this;
  }

  template <class T>
  RowWriter& tagged(CellTag tag, T value, std::string_view rest = "") {
    char* out = begin_cell(1 + sizeof value + rest.size());
    *out++ = static_cast<char>(tag);
    std::memcpy(out, &value, sizeof value);
    std::memcpy(out + sizeof value, rest.data(), rest.size());
    return end_cell(out + sizeof value + rest.size());
  }

  RowWriter& digits_as_text(std::int64_t number);
  RowWriter& nearest_double(const Decimal& value);
  /// A number that is already text, or `inf`, which is `null` in JSON.
  RowWriter& number(std::string_view digits);
  RowWriter& verbatim(std::string_view value);
  template <std::floating_point T>
  RowWriter& shortest(T value);
  void grow(std::size_t needed);
  void close_piece();

  Format format_;
  bool terminal_;
  bool typed_;  // whether cells keep their types, and are not turned into text
  std::vector<std::string> prefixes_;  // for each column, its separator and, in JSON, its key
  std::size_t column_ = 0;
  Piece open_;
  std::size_t used_ = 0;
  std::vector<Piece> closed_;
};

}  // namespace hibana::cli
