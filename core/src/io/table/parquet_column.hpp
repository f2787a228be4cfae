#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hibana/io/table_reader.hpp"
#include "io/parquet/source.hpp"
#include "io/table/cell_grid.hpp"

namespace hibana {

/// Some consecutive rows of a chunk.
struct ParquetRun {
  std::size_t slot = 0;
  std::size_t value = 0;
  std::size_t rows = 0;
  std::size_t values = 0;  ///< The rows that are not null.
};

/// A column of a row group, as a table's cells. Numbers and entries of a dictionary are converted
/// directly. All else is spelled and converted as in a table of text, and so is whatever is wrong,
/// so that the messages are the same.
class ParquetTableColumn {
 public:
  /// With no leaf, all its cells are null.
  ParquetTableColumn(const detail::OpenParquet& file, const detail::RowGroup& group,
                     std::optional<std::size_t> leaf);

  /// How many rows can be taken, from 1 to `most`. It may read on, and then earlier runs are void.
  std::size_t ready(std::size_t most);
  ParquetRun take(std::size_t rows);
  /// Takes back the run that was taken last.
  void put_back(const ParquetRun& run);
  /// Call after the group's last row.
  void expect_end();

  /// As `BatchConverter::TypedCells`.
  std::optional<Outcome> as_typed(const ParquetRun& run, const TableColumn& column,
                                  IdEncoder* encoder, TableBatch::Column& out);
  /// A null or a NaN is an empty cell.
  ColumnCells as_text(const ParquetRun& run);

  /// Call when the encoder has been reset.
  void forget_codes() { entry_codes_.clear(); }

 private:
  [[nodiscard]] bool is_null(std::size_t slot) const;
  [[nodiscard]] bool is_nan(std::size_t value) const;
  bool encode_integers(const ParquetRun& run, IdEncoder& encoder);
  bool encode_entries(const ParquetRun& run, IdEncoder& encoder);
  template <class Real>
  std::optional<Outcome> encode_reals(const ParquetRun& run, const Real* values,
                                      const TableColumn& column, IdEncoder& encoder);
  bool read_numbers(const ParquetRun& run);
  bool read_spelled(std::size_t value, Decimal& out);
  template <class Real>
  bool read_reals(const ParquetRun& run, const Real* values);

  const TextFile& file_;
  const detail::Leaf& leaf_;
  std::unique_ptr<detail::ChunkReader> chunks_;
  detail::Chunk chunk_;
  std::size_t slot_ = 0;
  std::size_t value_ = 0;
  std::size_t longest_ = 0;  // Of the chunk's texts.

  Array<std::uint32_t> codes_;
  std::vector<std::optional<std::uint32_t>> entry_codes_;
  Array<Decimal> numbers_;
  std::int32_t places_ = 0;  // The digits after the point that the last floats had.
  std::string room_;
  std::string text_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace hibana
