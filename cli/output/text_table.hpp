#pragma once

#include <span>
#include <string_view>

#include "aligner.hpp"
#include "destination.hpp"
#include "hibana/io/standard_csv.hpp"
#include "table.hpp"

namespace hibana::cli {

/// Puts pieces of text between a header and an ending. Nothing is written before the first row or
/// the end, so a job that fails early prints no table at all.
class TextTable final : public Table {
 public:
  TextTable(RowFormat format, Destination& destination);

  void write(std::span<const Piece> pieces) override;
  std::vector<std::string> finish() override;

 private:
  void write_header();
  void write_rows(std::string_view rows);

  RowFormat format_;
  Destination& destination_;
  Aligner aligner_;
  StandardCsv csv_{[this](std::string_view rows) { destination_.write(rows); }};
  bool started_ = false;
};

}  // namespace hibana::cli
