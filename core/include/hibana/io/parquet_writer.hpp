#pragma once

// Writes one Parquet file, which pandas, DuckDB and Spark read:
//
//   ParquetWriter out({{"vertex", ParquetType::text}, {"cost", ParquetType::float64}},
//                     [&](std::string_view bytes) { file.write(bytes); });
//   for (const Reached& r : reached) out.text(r.vertex).real(r.cost);
//   out.finish();

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/decimal.hpp"

namespace hibana {

enum class ParquetType : std::uint8_t {
  boolean,
  int32,
  int64,
  uint64,
  float32,
  float64,
  decimal,  ///< Exact, with 38 digits.
  text,
};

/// Any column may hold nulls.
struct ParquetColumn {
  std::string name;
  ParquetType type = ParquetType::text;
  /// 1 for a list of `type`, 2 for a list of such lists.
  int lists = 0;
  /// A decimal's digits after the point, up to 38.
  int scale = 0;
};

/// Loads the Parquet module, or throws an `InputError` that says how to get it. Call it to refuse
/// before any work is done.
void require_parquet();

/// Takes cells from left to right; a row ends with its last column. It encodes them in batches and
/// hands over a row group at a time, so its memory does not grow with the table. A cell of the
/// wrong type is a `std::logic_error`.
class ParquetWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// With more than one thread, batches are encoded while the next is filled. `sink` is always
  /// called on the caller's.
  ParquetWriter(std::vector<ParquetColumn> columns, Sink sink, int threads = 1);
  ParquetWriter(const ParquetWriter&) = delete;
  ParquetWriter(ParquetWriter&&) = delete;
  ParquetWriter& operator=(const ParquetWriter&) = delete;
  ParquetWriter& operator=(ParquetWriter&&) = delete;
  ~ParquetWriter();

  ParquetWriter& null();
  ParquetWriter& boolean(bool value);
  /// For `int32` and `int64`.
  ParquetWriter& integer(std::int64_t value);
  ParquetWriter& natural(std::uint64_t value);
  /// For `float32` and `float64`.
  ParquetWriter& real(double value);
  /// An `InputError` if the column cannot hold it exactly.
  ParquetWriter& decimal(const Decimal& value);
  /// An `InputError` unless it is UTF-8.
  ParquetWriter& text(std::string_view value);

  /// The elements between these two make one cell.
  ParquetWriter& begin_list();
  ParquetWriter& end_list();

  /// Writes the last rows and the footer, without which the bytes are no Parquet file.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace hibana
