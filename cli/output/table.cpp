#include "table.hpp"

#include <fmt/core.h>

#include <utility>

#include "cells.hpp"
#include "parquet_file.hpp"
#include "text_table.hpp"
#include "xlsx/library.hpp"
#include "xlsx/workbook.hpp"

namespace hibana::cli {
namespace {

/// A table for a `File` that takes one value at a time.
template <class File>
class TypedTable final : public Table {
 public:
  TypedTable(std::vector<Heading> headings, Destination& destination, auto... more)
      : headings_(std::move(headings)),
        name_(destination.name()),
        file_(headings_, destination, more...) {}

  void write(std::span<const Piece> pieces) override {
    for (const Piece& piece : pieces) {
      for_each_cell({piece.data(), piece.size()}, headings_.size(),
                    [this](std::size_t column, auto value) { add(column, value); });
    }
  }

  std::vector<std::string> finish() override {
    std::vector<std::string> notices = file_.finish();
    if (rounded_ > 0) {
      notices.push_back(fmt::format(
          "{}: a number there has about 16 digits, so {} of the costs were rounded; .csv has all",
          name_, rounded_));
    }
    return notices;
  }

 private:
  void add(std::size_t column, Rounded cost) {
    ++rounded_;
    add(column, cost.value);
  }

  void add(std::size_t column, auto value) { file_.add(column, value); }

  std::vector<Heading> headings_;
  std::string name_;
  File file_;
  std::uint64_t rounded_ = 0;
};

}  // namespace

void require_format(Format format) {
  if (format == Format::xlsx) xlsx();
  if (format == Format::parquet) require_parquet();
}

std::unique_ptr<Table> make_parquet_table(std::vector<Heading> headings, Destination& destination,
                                          int threads) {
  return std::make_unique<TypedTable<ParquetFile>>(std::move(headings), destination, threads);
}

std::unique_ptr<Table> make_table(const RowFormat& format, std::vector<Heading> headings,
                                  Destination& destination) {
  if (format.format == Format::xlsx) {
    return std::make_unique<TypedTable<Workbook>>(std::move(headings), destination);
  }
  if (format.format == Format::parquet)
    return make_parquet_table(std::move(headings), destination, 1);
  return std::make_unique<TextTable>(format, destination);
}

}  // namespace hibana::cli
