#pragma once

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <array>

#include "io/parquet/module.hpp"
#include "notes.hpp"

namespace hibana::detail {

class ArrowFile final : public ParquetReader {
 public:
  explicit ArrowFile(std::shared_ptr<const hibana::FileReader> bytes);

  [[nodiscard]] std::vector<Leaf> leaves() const override { return leaves_; }
  [[nodiscard]] std::vector<std::int64_t> group_rows() const override;
  std::unique_ptr<ChunkReader> read(int group, int leaf) override;

  [[nodiscard]] parquet::ParquetFileReader& reader() const { return *reader_; }
  [[nodiscard]] std::shared_ptr<parquet::ColumnReader> column(int group, int leaf) const;
  /// It is the last leaf, after those of the schema.
  [[nodiscard]] const std::optional<RangeIndex>& index() const { return index_; }

 private:
  parquet::ReaderProperties properties_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::unique_ptr<parquet::ParquetFileReader> reader_;
  std::optional<RangeIndex> index_;
  std::vector<Leaf> leaves_;
};

[[nodiscard]] Leaf describe(const parquet::ColumnDescriptor& column);

/// Returns `visit.operator()<Type>()`, for Arrow's tag of a physical type.
template <class Visit>
auto with_physical_type(parquet::Type::type type, Visit visit) {
  using enum parquet::Type::type;
  if (type == BOOLEAN) return visit.template operator()<parquet::BooleanType>();
  if (type == INT32) return visit.template operator()<parquet::Int32Type>();
  if (type == INT64) return visit.template operator()<parquet::Int64Type>();
  if (type == INT96) return visit.template operator()<parquet::Int96Type>();
  if (type == FLOAT) return visit.template operator()<parquet::FloatType>();
  if (type == DOUBLE) return visit.template operator()<parquet::DoubleType>();
  if (type == BYTE_ARRAY) return visit.template operator()<parquet::ByteArrayType>();
  return visit.template operator()<parquet::FLBAType>();
}

inline constexpr std::size_t slots_a_chunk = 2048;

/// A run of a column as the file holds it. It lies within one page, to which its texts point.
template <class Type>
struct RawChunk {
  std::size_t slots = 0;
  std::size_t count = 0;
  std::array<std::int16_t, slots_a_chunk> definitions{};
  std::array<std::int16_t, slots_a_chunk> repetitions{};
  std::array<typename Type::c_type, slots_a_chunk> values{};

  bool read(parquet::ColumnReader& column) {
    std::int64_t found = 0;
    slots =
        static_cast<std::size_t>(static_cast<parquet::TypedColumnReader<Type>&>(column).ReadBatch(
            slots_a_chunk, definitions.data(), repetitions.data(), values.data(), &found));
    count = static_cast<std::size_t>(found);
    check(*column.descr());
    return slots > 0;
  }

  /// A damaged page may have fewer values than its levels call for.
  void check(const parquet::ColumnDescriptor& column) const {
    if (count == slots) return;
    const std::int16_t defined = column.max_definition_level();
    if (std::cmp_not_equal(count,
                           std::count(definitions.data(), definitions.data() + slots, defined))) {
      throw parquet::ParquetException("a page lacks some of its values");
    }
  }
};

}  // namespace hibana::detail
