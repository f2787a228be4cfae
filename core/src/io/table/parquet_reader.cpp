// The columns of a row group are read side by side, each within one page, so nothing is copied to
// line them up: a batch ends where the first of them does.

#include <algorithm>
#include <optional>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/escape.hpp"
#include "io/table/batch_converter.hpp"
#include "io/table/parquet_column.hpp"
#include "io/table/parquet_table.hpp"

namespace hibana {
namespace {

using detail::OpenParquet;
using detail::RowGroup;

class GroupRows {
 public:
  GroupRows(const TablePlan& plan, const OpenParquet& file, const RowGroup& group)
      : plan_(plan),
        skipped_(file.file().skipped),
        row_(group.rows_before),
        end_(group.rows_before + group.rows) {
    columns_.reserve(plan.columns.size());
    for (const auto [index, column] : std::views::enumerate(plan.columns)) {
      if (!is_read(column)) continue;
      columns_.push_back({static_cast<std::size_t>(index),
                          {file, group, file.find(plan.headings[*column.field])},
                          {}});
    }
  }

  /// Takes up to `most` rows, passing over those that were set aside. False after the last.
  bool next(std::size_t most = std::string::npos) {
    for (bool skipping = true; skipping;) {
      row_ += rows_;
      if (row_ == end_) {
        for (Column& column : columns_) column.cells.expect_end();
        return false;
      }
      const auto stretch = std::ranges::upper_bound(skipped_, row_, {}, &Stretch::end);
      const bool ahead = stretch != skipped_.end();
      skipping = ahead && stretch->begin <= row_;
      const std::uint64_t stop = !ahead ? end_ : skipping ? stretch->end : stretch->begin;
      rows_ = std::min(most, std::min(stop, end_) - row_);
      for (Column& column : columns_) rows_ = column.cells.ready(rows_);
      for (Column& column : columns_) column.run = column.cells.take(rows_);
    }
    return true;
  }

  void put_back() {
    for (Column& column : columns_) column.cells.put_back(column.run);
    rows_ = 0;
  }

  Outcome convert(BatchConverter& converter) {
    const auto at = [this](std::size_t index) -> Column& {
      return *std::ranges::find(columns_, index, &Column::index);
    };
    return converter.convert(
        rows_, [&](std::size_t index) { return at(index).cells.as_text(at(index).run); },
        [&](std::size_t index, IdEncoder* encoder, TableBatch::Column& out) {
          last_converted_ = index;
          return at(index).cells.as_typed(at(index).run, plan_.columns[index], encoder, out);
        });
  }

  void forget_codes() {
    for (Column& column : columns_) column.cells.forget_codes();
  }

  /// The first row's cells in the columns that are read, as CSV.
  std::string text() {
    std::string line;
    for (Column& column : columns_)
      line += escape_for_csv(column.cells.as_text(column.run)[0]) + ',';
    return line.substr(0, line.size() - 1);
  }

  /// Sets the first row's cells in the columns that are read. They last until the next call.
  void fill(std::vector<std::string_view>& fields) {
    for (Column& column : columns_) {
      fields[plan_.columns[column.index].field.value()] = column.cells.as_text(column.run)[0];
    }
  }

  /// In the file, from 0.
  [[nodiscard]] std::uint64_t row() const { return row_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::string last_heading() const {
    return plan_.label(plan_.columns[last_converted_].field.value_or(0));
  }

 private:
  struct Column {
    std::size_t index;  // Among the plan's.
    ParquetTableColumn cells;
    ParquetRun run;
  };

  const TablePlan& plan_;
  const std::vector<Stretch>& skipped_;
  std::vector<Column> columns_;
  std::uint64_t row_;
  std::uint64_t end_;
  std::size_t rows_ = 0;
  std::size_t last_converted_ = 0;
};

}  // namespace

void read_parquet_table(const TablePlan& plan, std::size_t part, std::size_t parts,
                        const TableReading& reading,
                        const std::function<void(const TableBatch&)>& visit) {
  BatchConverter converter(plan, reading);
  detail::for_each_group(plan.source, part, parts,
                         [&](const OpenParquet& file, const RowGroup& group) {
                           for (GroupRows rows(plan, file, group); rows.next();) {
                             if (const Outcome converted = rows.convert(converter); !converted) {
                               throw_first_fault(plan, reading);
                               throw InputError(file.file().name + ": " + converted.error());
                             }
                             visit(converter.batch());
                           }
                         });
}

void find_bad_parquet_rows(const TablePlan& plan, const TableReading& reading,
                           BadRowVisitor visit) {
  bool checked = false;  // If so, the fault is the whole row's and no one column's.
  const TableReading watched{reading.encoders, [&](const TableBatch& batch) {
                               checked = true;
                               return reading.check ? reading.check(batch) : std::nullopt;
                             }};
  BatchConverter converter(plan, watched);
  detail::for_each_group(plan.source, 0, 1, [&](const OpenParquet& file, const RowGroup& group) {
    const auto index = static_cast<std::size_t>(&file.file() - plan.source.files.data());
    for (GroupRows rows(plan, file, group); rows.next();) {
      reset_encoders(reading);
      rows.forget_codes();
      if (rows.convert(converter)) continue;
      std::size_t left = rows.rows();
      for (rows.put_back(); left > 0 && rows.next(1); --left) {
        checked = false;
        const Outcome row = rows.convert(converter);
        if (row) continue;
        const std::string column = checked ? "" : "column " + excerpt(rows.last_heading()) + ": ";
        visit({index,
               rows.row() + 1,
               {rows.row(), rows.row() + 1},
               rows.text(),
               column + row.error()});
      }
    }
  });
}

void read_loose_parquet_rows(const TablePlan& plan,
                             const std::function<bool(const LooseRow&)>& visit) {
  std::vector<std::string_view> fields;
  for (const TextFile& file : plan.source.files) {
    const OpenParquet open(plan.source, file);
    for (const RowGroup& group : open.groups()) {
      for (GroupRows rows(plan, open, group); rows.next(1);) {
        fields.assign(plan.width, {});
        rows.fill(fields);
        while (!fields.empty() && fields.back().empty()) fields.pop_back();
        if (!fields.empty() && !visit({file, rows.row() + 1, {}, fields})) return;
      }
    }
  }
}

}  // namespace hibana
