#include "writer.hpp"

#include <arrow/io/interfaces.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "memory.hpp"

namespace hibana::detail {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;

class StringStream final : public arrow::io::OutputStream {
 public:
  explicit StringStream(std::string& out) : out_(out) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    out_.append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    position_ += size;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  std::string& out_;
  std::int64_t position_ = 0;
};

NodePtr values_of(const ParquetColumn& column, const std::string& name) {
  using enum parquet::Type::type;
  const auto node = [&](parquet::Type::type physical,
                        const std::shared_ptr<const LogicalType>& logical = LogicalType::None()) {
    return parquet::schema::PrimitiveNode::Make(name, Repetition::OPTIONAL, logical, physical,
                                                physical == FIXED_LEN_BYTE_ARRAY ? 16 : -1);
  };
  switch (column.type) {
    case ParquetType::boolean:
      return node(BOOLEAN);
    case ParquetType::int32:
      return node(INT32);
    case ParquetType::int64:
      return node(INT64);
    case ParquetType::uint64:
      return node(INT64, LogicalType::Int(64, false));
    case ParquetType::float32:
      return node(FLOAT);
    case ParquetType::float64:
      return node(DOUBLE);
    case ParquetType::decimal:
      return node(FIXED_LEN_BYTE_ARRAY, LogicalType::Decimal(38, column.scale));
    default:
      return node(BYTE_ARRAY, LogicalType::String());
  }
}

template <class Type>
void write_values(parquet::ColumnWriter& column, const Chunk& chunk, const auto* values) {
  using Value = Type::c_type;
  const auto write = [&](const Value* converted) {
    static_cast<parquet::TypedColumnWriter<Type>&>(column).WriteBatch(
        static_cast<std::int64_t>(chunk.slots), chunk.definitions, chunk.repetitions, converted);
  };
  if constexpr (std::same_as<decltype(values), const Value*>) {
    write(values);
  } else {
    // NOLINTNEXTLINE(*-avoid-c-arrays): a vector of bool has no data().
    const auto converted = std::make_unique_for_overwrite<Value[]>(chunk.values);
    for (std::size_t i = 0; i < chunk.values; ++i) converted[i] = static_cast<Value>(values[i]);
    write(converted.get());
  }
}

void write_decimals(parquet::ColumnWriter& column, const Chunk& chunk) {
  std::vector<Wide> swapped(chunk.values);
  std::vector<parquet::FLBA> values(chunk.values);
  for (std::size_t i = 0; i < chunk.values; ++i) {
    swapped[i] = std::byteswap(chunk.decimals[i]);
    values[i].ptr = reinterpret_cast<const std::uint8_t*>(&swapped[i]);
  }
  write_values<parquet::FLBAType>(column, chunk, std::as_const(values).data());
}

void write_chunk(parquet::ColumnWriter& column, const Chunk& chunk) {
  switch (column.type()) {
    case parquet::Type::BOOLEAN:
      return write_values<parquet::BooleanType>(column, chunk, chunk.integers);
    case parquet::Type::INT32:
      return write_values<parquet::Int32Type>(column, chunk, chunk.integers);
    case parquet::Type::INT64:
      return write_values<parquet::Int64Type>(column, chunk, chunk.integers);
    case parquet::Type::FLOAT:
      return write_values<parquet::FloatType>(column, chunk, chunk.floats);
    case parquet::Type::DOUBLE:
      return write_values<parquet::DoubleType>(column, chunk, chunk.doubles);
    case parquet::Type::BYTE_ARRAY:
      return write_values<parquet::ByteArrayType>(column, chunk, chunk.texts);
    default:
      return write_decimals(column, chunk);
  }
}

/// Whether a column's first values repeat so seldom that it probably has over 100,000 of them.
/// Arrow would fill a dictionary in each row group, only to give it up.
bool is_too_varied(ParquetType type, const Chunk& chunk) {
  std::vector<std::size_t> keys(chunk.values);
  const auto hash = [&]<class T>(const T* values) {
    std::transform(values, values + chunk.values, keys.begin(), std::hash<T>());
  };
  if (type == ParquetType::text) hash(chunk.texts);
  if (type == ParquetType::float64) hash(chunk.doubles);
  if (type == ParquetType::int64) hash(chunk.integers);
  std::ranges::sort(keys);
  const std::size_t repeats = std::ranges::unique(keys).size();
  // Among n draws from m values, about n^2 / 2m repeat.
  return keys.size() >= 1000 && repeats < keys.size() * keys.size() / 200'000;
}

class ArrowWriter final : public FileWriter {
 public:
  ArrowWriter(std::span<const ParquetColumn> columns, std::string& out)
      : columns_(std::from_range, columns), out_(out) {}

  void write(std::span<const Chunk> columns) override {
    if (!file_) start(columns);
    if (group_ == nullptr) group_ = file_->AppendBufferedRowGroup();
    for (int index = 0; const Chunk& chunk : columns) write_chunk(*group_->column(index++), chunk);
    const auto bytes = group_->total_compressed_bytes() + group_->total_compressed_bytes_written();
    if (group_->num_rows() >= group_rows || bytes >= group_bytes) {
      std::exchange(group_, nullptr)->Close();
    }
  }

  void close() override {
    if (!file_) start({});
    file_->Close();
  }

 private:
  void start(std::span<const Chunk> first) {
    std::vector<std::string> varied;
    for (const auto& [column, chunk] : std::views::zip(columns_, first)) {
      if (is_too_varied(column.type, chunk)) varied.push_back(column.name);
    }
    file_ = start_file(columns_ | std::views::transform(field_for) | std::ranges::to<std::vector>(),
                       out_, nullptr, varied);
  }

  // Readers work in parallel on groups, and the writer holds one in memory.
  static constexpr std::int64_t group_rows = 1 << 20;
  static constexpr std::int64_t group_bytes = 32 << 20;

  std::vector<ParquetColumn> columns_;
  std::string& out_;
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace

NodePtr field_for(const ParquetColumn& column) {
  NodePtr node = values_of(column, column.lists == 0 ? column.name : "element");
  for (int outside = column.lists - 1; outside >= 0; --outside) {
    node = GroupNode::Make(outside == 0 ? column.name : "element", Repetition::OPTIONAL,
                           {GroupNode::Make("list", Repetition::REPEATED, {node})},
                           LogicalType::List());
  }
  return node;
}

std::unique_ptr<parquet::ParquetFileWriter> start_file(
    const parquet::schema::NodeVector& fields, std::string& out,
    std::shared_ptr<const arrow::KeyValueMetadata> metadata,
    std::span<const std::string> without_dictionary) {
  parquet::WriterProperties::Builder settings;
  settings.memory_pool(limited_pool())->compression(parquet::Compression::SNAPPY);
  settings.enable_page_checksum();
  for (const std::string& name : without_dictionary) settings.disable_dictionary(name);
  const NodePtr root = GroupNode::Make("schema", Repetition::REQUIRED, fields);
  return parquet::ParquetFileWriter::Open(std::make_shared<StringStream>(out),
                                          std::static_pointer_cast<GroupNode>(root),
                                          settings.build(), std::move(metadata));
}

std::unique_ptr<FileWriter> create_file(std::span<const ParquetColumn> columns, std::string& out) {
  return std::make_unique<ArrowWriter>(columns, out);
}

}  // namespace hibana::detail
