#pragma once

// What Arrow, pandas and Spark note in a file's footer, because Parquet's schema cannot say it.

#include <parquet/metadata.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/parquet/module.hpp"

namespace hibana::detail {

/// An index of evenly spaced integers, which pandas stores as no column.
struct RangeIndex {
  std::string name;
  std::uint64_t start = 0;
  std::uint64_t step = 0;

  [[nodiscard]] std::int64_t at(std::uint64_t row) const {
    return static_cast<std::int64_t>(start + (step * row));
  }
};

/// Only one with a name is part of the table.
[[nodiscard]] std::optional<RangeIndex> named_range_index(const parquet::FileMetaData& footer);

/// Durations are stored as bare counts of ticks. This makes those leaves decimals, in seconds.
void mark_durations(const parquet::FileMetaData& footer, std::vector<Leaf>& leaves);

/// The notes for a copy that has the further columns `added`. They keep time zones and durations.
[[nodiscard]] std::shared_ptr<const arrow::KeyValueMetadata> notes_for_copy(
    const parquet::FileMetaData& footer, std::span<const ParquetColumn> added);

}  // namespace hibana::detail
