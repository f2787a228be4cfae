// Rows are copied a column at a time as levels and raw values, so any type and nesting survives.

#include "reader.hpp"
#include "writer.hpp"

namespace hibana::detail {
namespace {

template <class Type>
void copy_column(parquet::ColumnReader& from, parquet::ColumnWriter& to,
                 std::span<const std::uint8_t> sides, std::uint8_t side) {
  const std::int16_t defined = from.descr()->max_definition_level();
  const auto chunk = std::make_unique<RawChunk<Type>>();
  std::size_t rows = 0;
  while (chunk->read(from)) {
    std::size_t slots = 0;
    std::size_t values = 0;
    for (std::size_t slot = 0, value = 0; slot < chunk->slots; ++slot) {
      rows += chunk->repetitions[slot] == 0 ? 1 : 0;
      if (rows - 1 >= sides.size()) throw parquet::ParquetException("a column has spare rows");
      const bool has_value = chunk->definitions[slot] == defined;
      if (sides[rows - 1] == side) {
        chunk->definitions[slots] = chunk->definitions[slot];
        chunk->repetitions[slots++] = chunk->repetitions[slot];
        if (has_value) chunk->values[values++] = chunk->values[value];
      }
      value += has_value ? 1 : 0;
    }
    if (slots == 0) continue;
    static_cast<parquet::TypedColumnWriter<Type>&>(to).WriteBatch(
        static_cast<std::int64_t>(slots), chunk->definitions.data(), chunk->repetitions.data(),
        chunk->values.data());
  }
  if (rows != sides.size()) throw parquet::ParquetException("a column lacks some rows");
}

void repeat_key(const FolderKey& key, std::int64_t rows, parquet::ColumnWriter& to) {
  const std::vector<std::int16_t> definitions(slots_a_chunk, key.value ? 1 : 0);
  const std::vector values(slots_a_chunk,
                           key.value ? parquet::ByteArray(*key.value) : parquet::ByteArray());
  for (const auto most = std::ssize(values); rows > 0; rows -= most) {
    static_cast<parquet::ByteArrayWriter&>(to).WriteBatch(std::min(rows, most), definitions.data(),
                                                          nullptr, values.data());
  }
}

bool holds_index(const parquet::ColumnDescriptor& column, const RangeIndex& index) {
  return column.name() == index.name && column.physical_type() == parquet::Type::INT64 &&
         column.max_definition_level() == 1;
}

void copy_index(ChunkReader& from, parquet::ColumnWriter& to, std::span<const std::uint8_t> sides,
                std::uint8_t side) {
  const std::vector<std::int16_t> definitions(slots_a_chunk, 1);
  std::size_t row = 0;
  for (Chunk chunk = from.next(); chunk.slots > 0; chunk = from.next()) {
    std::vector<std::int64_t> kept;
    for (const std::int64_t value : std::span(chunk.integers, chunk.values)) {
      if (sides[row++] == side) kept.push_back(value);
    }
    static_cast<parquet::Int64Writer&>(to).WriteBatch(std::ssize(kept), definitions.data(), nullptr,
                                                      kept.data());
  }
}

class ArrowCopier final : public FileCopier {
 public:
  ArrowCopier(const ArrowFile& pattern, std::span<const FolderKey> keys, std::string& out)
      : pattern_(pattern.leaves()) {
    const parquet::FileMetaData& footer = *pattern.reader().metadata();
    const parquet::schema::GroupNode& root = *footer.schema()->group_node();
    parquet::schema::NodeVector fields;
    fields.reserve(static_cast<std::size_t>(root.field_count()) + keys.size());
    for (int field = 0; field < root.field_count(); ++field) fields.push_back(root.field(field));
    std::vector<ParquetColumn> added;
    if (pattern.index()) added.push_back({pattern.index()->name, ParquetType::int64});
    for (const FolderKey& key : keys) added.push_back({key.name});
    for (const ParquetColumn& column : added) fields.push_back(field_for(column));
    file_ = start_file(fields, out, notes_for_copy(footer, added));
  }

  bool copy(ParquetReader& file, int group, std::span<const FolderKey> keys,
            std::span<const std::uint8_t> sides, std::uint8_t side) override {
    const auto& source = static_cast<ArrowFile&>(file);
    const std::vector<int> leaves = match(source);
    const auto& index = source.index();
    const int own = static_cast<int>(leaves.size());
    if (own + (index ? 1 : 0) + std::ssize(keys) != file_->num_columns()) return false;
    if (index && !holds_index(*file_->descr(own), *index)) return false;
    const std::int64_t rows = std::ranges::count(sides, side);
    if (rows == 0) return true;
    parquet::RowGroupWriter& to = *file_->AppendRowGroup();
    for (const int leaf : leaves) {
      const auto from = source.column(group, leaf);
      with_physical_type(from->type(), [&]<class Type> {
        copy_column<Type>(*from, *to.NextColumn(), sides, side);
      });
    }
    if (index) copy_index(*file.read(group, own), *to.NextColumn(), sides, side);
    for (const FolderKey& key : keys) repeat_key(key, rows, *to.NextColumn());
    to.Close();
    return true;
  }

  void close() override { file_->Close(); }

 private:
  /// The leaves of `source` in the order of this file's, or none if one differs.
  [[nodiscard]] std::vector<int> match(const ArrowFile& source) const {
    const parquet::SchemaDescriptor& schema = *source.reader().metadata()->schema();
    if (schema.num_columns() > std::ssize(pattern_)) return {};
    const std::vector<Leaf> found = source.leaves();
    std::vector<int> leaves;
    for (int index = 0; index < schema.num_columns(); ++index) {
      const parquet::ColumnDescriptor& wanted = *file_->descr(index);
      const std::string path = wanted.path()->ToDotString();
      const bool in_place = schema.Column(index)->path()->ToDotString() == path;
      const int leaf = in_place ? index : schema.ColumnIndex(path);
      if (leaf < 0 || !schema.Column(leaf)->Equals(wanted)) return {};
      // The schema does not show a duration's unit.
      const Leaf& theirs = found[static_cast<std::size_t>(leaf)];
      if (theirs.scale != pattern_[leaves.size()].scale) return {};
      leaves.push_back(leaf);
    }
    return leaves;
  }

  std::vector<Leaf> pattern_;
  std::unique_ptr<parquet::ParquetFileWriter> file_;
};

}  // namespace

std::unique_ptr<FileCopier> create_copy(ParquetReader& pattern, std::span<const FolderKey> keys,
                                        std::string& out) {
  return std::make_unique<ArrowCopier>(static_cast<ArrowFile&>(pattern), keys, out);
}

}  // namespace hibana::detail
