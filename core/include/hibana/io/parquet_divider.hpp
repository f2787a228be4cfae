#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hibana/io/parquet_writer.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana {

/// Deals the rows of a Parquet table out to new files, with all their columns as they are. The keys
/// of folders become columns of text.
class ParquetDivider {
 public:
  /// Makes a file for each sink. `source` must outlive the divider.
  ParquetDivider(const TextSource& source, std::vector<ParquetWriter::Sink> sinks);
  ParquetDivider(const ParquetDivider&) = delete;
  ParquetDivider(ParquetDivider&&) = delete;
  ParquetDivider& operator=(const ParquetDivider&) = delete;
  ParquetDivider& operator=(ParquetDivider&&) = delete;
  ~ParquetDivider();

  /// `sides` has a byte for each row that `read_table` gives for this part: the index of its sink,
  /// or any other number to leave it out.
  void add(std::size_t part, std::size_t parts, std::span<const std::uint8_t> sides);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hibana
