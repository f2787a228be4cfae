#include "io/table/parquet_column.hpp"

#include <algorithm>
#include <cmath>

#include "hibana/errors.hpp"
#include "io/parquet/spelling.hpp"

namespace hibana {

using detail::Stored;

ParquetTableColumn::ParquetTableColumn(const detail::OpenParquet& file,
                                       const detail::RowGroup& group,
                                       std::optional<std::size_t> leaf)
    : file_(file.file()), leaf_(file.leaf(leaf)) {
  if (leaf) file.refuse_unreadable(*leaf);
  if (!leaf_.lists.empty()) {
    throw InputError(file_.name + ": the column " + excerpt(leaf_.name) +
                     " holds lists; give each element a row, or join them into text");
  }
  chunks_ = file.read(group, leaf);
}

std::size_t ParquetTableColumn::ready(std::size_t most) {
  if (slot_ == chunk_.slots) {
    chunk_ = chunks_->next();
    slot_ = value_ = 0;
    if (chunk_.slots == 0) detail::refuse_damaged(file_, "a column lacks some rows");
    longest_ = 0;
    for (std::size_t i = 0; leaf_.stored == Stored::text && i < chunk_.values; ++i) {
      longest_ = std::max(longest_, chunk_.texts[i].size());
    }
  }
  // A dictionary may repeat a long text in every row, and `as_text` copies each.
  return std::min({most, chunk_.slots - slot_, 1 + (longest_table_line / (longest_ + 1))});
}

ParquetRun ParquetTableColumn::take(std::size_t rows) {
  ParquetRun run{slot_, value_, rows, rows};
  if (chunk_.values < chunk_.slots) {
    const std::int16_t* levels = chunk_.definitions + slot_;
    run.values = static_cast<std::size_t>(std::count(levels, levels + rows, leaf_.defined));
  }
  slot_ += rows;
  value_ += run.values;
  return run;
}

void ParquetTableColumn::put_back(const ParquetRun& run) {
  slot_ = run.slot;
  value_ = run.value;
}

void ParquetTableColumn::expect_end() {
  if (slot_ < chunk_.slots || chunks_->next().slots > 0) {
    detail::refuse_damaged(file_, "a column has spare rows");
  }
}

bool ParquetTableColumn::is_null(std::size_t slot) const {
  return chunk_.definitions != nullptr && chunk_.definitions[slot] != leaf_.defined;
}

bool ParquetTableColumn::is_nan(std::size_t value) const {
  return (leaf_.stored == Stored::float64 && std::isnan(chunk_.doubles[value])) ||
         (leaf_.stored == Stored::float32 && std::isnan(chunk_.floats[value]));
}

ColumnCells ParquetTableColumn::as_text(const ParquetRun& run) {
  text_.clear();
  starts_.assign(1, 0);
  for (std::size_t slot = run.slot, value = run.value; slot < run.slot + run.rows; ++slot) {
    if (!is_null(slot) && !is_nan(value++)) text_ += spell(leaf_, chunk_, value - 1, room_);
    text_ += '\n';
    starts_.push_back(static_cast<std::uint32_t>(text_.size()));
  }
  text_.append(sizeof(std::uint64_t), '\n');
  return {.text = text_.data(), .starts = starts_.data(), .stride = 1, .rows = run.rows};
}

}  // namespace hibana
