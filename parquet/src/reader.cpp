// Arrow's page readers, with no Arrow arrays between: they decode on the caller's thread, a page at
// a time, so memory does not grow with a row group.

#include "reader.hpp"

#include <arrow/util/float16.h>

#include <algorithm>

#include "input.hpp"
#include "memory.hpp"
#include "snappy_pages.hpp"

namespace hibana::detail {
namespace {

/// From big-endian two's complement.
Wide wide_of(std::string_view bytes) {
  Wide value = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0 ? -1 : 0;
  for (const char byte : bytes) {
    if (const Wide top = value >> 119; top != 0 && top != -1) {
      throw parquet::ParquetException("a decimal is past the limit of 38 digits");
    }
    value = (value * 256) + static_cast<unsigned char>(byte);
  }
  return value;
}

std::int64_t microseconds_of(const parquet::Int96& moment) {
  const std::uint64_t nanoseconds = moment.value[0] | (std::uint64_t{moment.value[1]} << 32U);
  const std::uint64_t days = moment.value[2] - std::uint64_t{parquet::kJulianToUnixEpochDays};
  return static_cast<std::int64_t>((days * 86'400'000'000U) + (nanoseconds / 1000));
}

template <class Type>
class TypedChunks final : public ChunkReader {
 public:
  using Value = Type::c_type;

  TypedChunks(std::shared_ptr<parquet::ColumnReader> column, Stored stored, bool by_entries)
      : column_(std::move(column)),
        by_entries_(by_entries),
        stored_(stored),
        width_(static_cast<std::size_t>(column_->descr()->type_length())) {}

  Chunk next() override {
    Chunk chunk;
    if (by_entries_) {
      read_entries(chunk);
    } else {
      raw_.read(*column_);
    }
    chunk.slots = raw_.slots;
    chunk.values = raw_.count;
    if (column_->descr()->max_definition_level() > 0) chunk.definitions = raw_.definitions.data();
    if (column_->descr()->max_repetition_level() > 0) chunk.repetitions = raw_.repetitions.data();
    convert(chunk);
    return chunk;
  }

 private:
  void read_entries(Chunk& chunk) {
    entries_.resize(slots_a_chunk);
    std::int64_t found = 0;
    const Value* dictionary = nullptr;
    std::int32_t size = 0;
    raw_.slots = static_cast<std::size_t>(
        static_cast<parquet::TypedColumnReader<Type>&>(*column_).ReadBatchWithDictionary(
            slots_a_chunk, raw_.definitions.data(), raw_.repetitions.data(), entries_.data(),
            &found, &dictionary, &size));
    raw_.count = static_cast<std::size_t>(found);
    raw_.check(*column_->descr());
    for (std::size_t i = 0; i < raw_.count; ++i) {
      if (entries_[i] < 0 || entries_[i] >= size) {
        throw parquet::ParquetException("an entry lies outside its dictionary");
      }
      raw_.values[i] = dictionary[entries_[i]];
    }
    chunk.dictionary_size = static_cast<std::size_t>(size);
    chunk.entries = entries_.data();
  }

  template <class To>
  const To* fill(std::vector<To>& out, auto convert) const {
    out.resize(slots_a_chunk);
    std::transform(raw_.values.data(), raw_.values.data() + raw_.count, out.data(), convert);
    return out.data();
  }

  void convert(Chunk& chunk) {
    if constexpr (std::same_as<Value, float>) {
      chunk.floats = raw_.values.data();
    } else if constexpr (std::same_as<Value, double>) {
      chunk.doubles = raw_.values.data();
    } else if constexpr (std::same_as<Value, parquet::Int96>) {
      chunk.integers = fill(integers_, microseconds_of);
    } else if constexpr (!std::integral<Value>) {
      convert_bytes(chunk);
    } else if (stored_ == Stored::decimal) {
      chunk.decimals = fill(decimals_, std::identity());
    } else if constexpr (std::same_as<Value, std::int64_t>) {
      chunk.integers = raw_.values.data();
    } else if (stored_ == Stored::natural) {
      chunk.integers = fill(integers_, [](Value v) { return static_cast<std::uint32_t>(v); });
    } else {
      chunk.integers = fill(integers_, std::identity());
    }
  }

  void convert_bytes(Chunk& chunk) {
    const auto bytes_of = [width = width_](const auto& value) -> std::string_view {
      const auto* start = reinterpret_cast<const char*>(value.ptr);
      if constexpr (requires { value.len; }) return {start, value.len};
      return {start, width};
    };
    if (stored_ == Stored::decimal) {
      chunk.decimals = fill(decimals_, [&](const auto& value) { return wide_of(bytes_of(value)); });
    } else if (stored_ == Stored::float32) {
      chunk.floats = fill(floats_, [](const auto& value) {
        return arrow::util::Float16::FromLittleEndian(value.ptr).ToFloat();
      });
    } else {
      chunk.texts = fill(texts_, bytes_of);
    }
  }

  std::shared_ptr<parquet::ColumnReader> column_;
  bool by_entries_;
  Stored stored_;
  std::size_t width_;
  RawChunk<Type> raw_;
  std::vector<std::int32_t> entries_;
  std::vector<std::int64_t> integers_;
  std::vector<float> floats_;
  std::vector<Wide> decimals_;
  std::vector<std::string_view> texts_;
};

class RangeChunks final : public ChunkReader {
 public:
  RangeChunks(const RangeIndex& index, const parquet::FileMetaData& footer, int group)
      : index_(index), left_(static_cast<std::size_t>(footer.RowGroup(group)->num_rows())) {
    while (group > 0) row_ += static_cast<std::uint64_t>(footer.RowGroup(--group)->num_rows());
  }

  Chunk next() override {
    values_.resize(std::min(left_, slots_a_chunk));
    left_ -= values_.size();
    for (std::int64_t& value : values_) value = index_.at(row_++);
    return {.slots = values_.size(), .values = values_.size(), .integers = values_.data()};
  }

 private:
  const RangeIndex& index_;
  std::size_t left_;
  std::uint64_t row_ = 0;
  std::vector<std::int64_t> values_;
};

}  // namespace

ArrowFile::ArrowFile(std::shared_ptr<const hibana::FileReader> bytes)
    : properties_(limited_pool()), file_(as_arrow_file(std::move(bytes))) {
  properties_.enable_buffered_stream();
  properties_.set_buffer_size(std::int64_t{1} << 18);
  properties_.set_page_checksum_verification(true);
  properties_.set_thrift_container_size_limit(longest_parquet_listing);
  properties_.set_schema_depth_limit(deepest_parquet_schema);
  reader_ = parquet::ParquetFileReader::Open(file_, properties_);
  const parquet::FileMetaData& footer = *reader_->metadata();
  for (int leaf = 0; leaf < footer.num_columns(); ++leaf) {
    leaves_.push_back(describe(*footer.schema()->Column(leaf)));
  }
  mark_durations(footer, leaves_);
  index_ = named_range_index(footer);
  if (index_) leaves_.push_back({index_->name, Stored::integer, 0, 0, {}});
}

std::shared_ptr<parquet::ColumnReader> ArrowFile::column(int group, int leaf) const {
  const parquet::FileMetaData& footer = *reader_->metadata();
  auto pages = snappy_pages(file_, footer, group, leaf, properties_);
  if (!pages) return reader_->RowGroup(group)->Column(leaf);
  return parquet::ColumnReader::Make(footer.schema()->Column(leaf), std::move(pages),
                                     limited_pool());
}

std::vector<std::int64_t> ArrowFile::group_rows() const {
  const parquet::FileMetaData& footer = *reader_->metadata();
  std::vector<std::int64_t> rows(static_cast<std::size_t>(footer.num_row_groups()));
  for (int group = 0; std::int64_t& count : rows) count = footer.RowGroup(group++)->num_rows();
  return rows;
}

std::unique_ptr<ChunkReader> ArrowFile::read(int group, int leaf) {
  const parquet::FileMetaData& footer = *reader_->metadata();
  if (leaf == footer.num_columns())
    return std::make_unique<RangeChunks>(index_.value(), footer, group);
  const parquet::ColumnDescriptor& kind = *footer.schema()->Column(leaf);
  const Stored stored = leaves_.at(static_cast<std::size_t>(leaf)).stored;
  // Arrow exposes a dictionary only if every page uses it.
  constexpr auto dictionary = parquet::ExposedEncoding::DICTIONARY;
  const bool by_entries =
      kind.physical_type() == parquet::Type::BYTE_ARRAY && stored == Stored::text &&
      reader_->RowGroup(group)->ColumnWithExposeEncoding(leaf, dictionary)->GetExposedEncoding() ==
          dictionary;
  return with_physical_type(kind.physical_type(), [&]<class Type> -> std::unique_ptr<ChunkReader> {
    return std::make_unique<TypedChunks<Type>>(column(group, leaf), stored, by_entries);
  });
}

}  // namespace hibana::detail
