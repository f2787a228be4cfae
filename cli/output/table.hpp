#pragma once

#include <span>
#include <string_view>

#include "aligner.hpp"
#include "destination.hpp"
#include "row_writer.hpp"

namespace hibana::cli {

/// The driver's end of a table: it joins pieces, in order, between a header and an ending. Nothing
/// is written before the first row or the end, so a job that fails early prints no table at all.
class Table {
 public:
  Table(RowFormat format, Destination& destination);

  const RowFormat& format() const { return format_; }
  void write(std::span<const Piece> pieces);
  void finish();

 private:
  void write_header();

  RowFormat format_;
  Destination& destination_;
  Aligner aligner_;
  bool started_ = false;
};

}  // namespace hibana::cli
