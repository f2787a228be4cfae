#include "notes.hpp"

#include <arrow/ipc/writer.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace hibana::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* arrow_key = "ARROW:schema";
constexpr const char* spark_key = "org.apache.spark.sql.parquet.row.metadata";

/// The objects in the list `member` of a note in JSON, if the note mentions `word`.
std::vector<Json> listed(const parquet::FileMetaData& footer, const char* key, const char* member,
                         const char* word) {
  constexpr std::size_t longest_note = std::size_t{1} << 24;
  if (footer.key_value_metadata() == nullptr) return {};
  const std::string text = footer.key_value_metadata()->Get(key).ValueOr("");
  if (!text.contains(word)) return {};
  if (text.size() > longest_note) throw parquet::ParquetException("a note is longer than 16 MiB");
  Json note = Json::parse(text, nullptr, false);
  std::vector<Json> objects;
  if (!note.contains(member) || !note[member].is_array()) return objects;
  for (Json& each : note[member]) {
    if (each.is_object()) objects.push_back(std::move(each));
  }
  return objects;
}

void mark(Leaf& leaf, int scale) {
  if (leaf.stored != Stored::integer) return;
  leaf.stored = Stored::decimal;
  leaf.scale = scale;
}

/// Arrow's types of the columns, if it noted them.
std::optional<parquet::arrow::SchemaManifest> manifest_of(const parquet::FileMetaData& footer) {
  const auto& notes = footer.key_value_metadata();
  std::optional<parquet::arrow::SchemaManifest> manifest(std::in_place);
  if (notes == nullptr || !notes->Contains(arrow_key) ||
      !parquet::arrow::SchemaManifest::Make(footer.schema(), notes,
                                            parquet::default_arrow_reader_properties(), &*manifest)
           .ok()) {
    manifest.reset();
  }
  return manifest;
}

std::optional<std::string> arrow_note(const parquet::FileMetaData& footer,
                                      std::span<const ParquetColumn> added) {
  const auto manifest = manifest_of(footer);
  if (!manifest) return std::nullopt;
  arrow::FieldVector fields;
  for (const auto& each : manifest->schema_fields) fields.push_back(each.field);
  for (const ParquetColumn& column : added) {
    fields.push_back(arrow::field(
        column.name, column.type == ParquetType::text ? arrow::utf8() : arrow::int64()));
  }
  PARQUET_ASSIGN_OR_THROW(const auto bytes, arrow::ipc::SerializeSchema(arrow::Schema(fields)));
  return arrow::util::base64_encode(bytes->ToString());
}

/// Spark needs its note only for intervals.
std::optional<std::string> spark_note(const parquet::FileMetaData& footer,
                                      std::span<const ParquetColumn> added) {
  if (listed(footer, spark_key, "fields", "\"interval ").empty()) return std::nullopt;
  // Its text is extended, since writing JSON out again would recurse as deep as that goes.
  std::string note = footer.key_value_metadata()->Get(spark_key).ValueOr("");
  for (const ParquetColumn& column : added) {
    const Json field{{"name", column.name},
                     {"type", column.type == ParquetType::text ? "string" : "long"},
                     {"nullable", true},
                     {"metadata", Json::object()}};
    note.insert(note.rfind(']'), "," + field.dump());
  }
  return note;
}

}  // namespace

std::optional<RangeIndex> named_range_index(const parquet::FileMetaData& footer) {
  for (Json& index : listed(footer, "pandas", "index_columns", "\"range\"")) {
    if (index["kind"] != "range" || !index["name"].is_string()) continue;
    RangeIndex range{index["name"], index["start"], index["step"]};
    // The note outlives a choice of rows, and then pandas ignores it too.
    const std::int64_t stop = index["stop"];
    const auto rows = static_cast<std::uint64_t>(footer.num_rows());
    const auto is_before_stop = [&](std::uint64_t row) {
      return index["step"] > 0 ? range.at(row) < stop : range.at(row) > stop;
    };
    if (rows > 0 && is_before_stop(rows - 1) && !is_before_stop(rows) &&
        footer.schema()->ColumnIndex(range.name) < 0) {
      return range;
    }
  }
  return std::nullopt;
}

void mark_durations(const parquet::FileMetaData& footer, std::vector<Leaf>& leaves) {
  if (const auto manifest = manifest_of(footer)) {
    for (const auto& [leaf, field] : manifest->column_index_to_field) {
      const arrow::DataType& type = *field->field->type();
      if (type.id() != arrow::Type::DURATION) continue;
      mark(leaves.at(static_cast<std::size_t>(leaf)),
           3 * static_cast<const arrow::DurationType&>(type).unit());
    }
  }
  constexpr int microseconds = 6;
  for (Json& field : listed(footer, spark_key, "fields", "\"interval ")) {
    if (!field["type"].is_string() || !field["name"].is_string()) continue;
    const std::string type = field["type"];
    const auto leaf = std::ranges::find(leaves, field["name"].get<std::string>(), &Leaf::name);
    if (leaf != leaves.end() && type.starts_with("interval ") && !type.contains("year") &&
        !type.contains("month")) {
      mark(*leaf, microseconds);
    }
  }
}

std::shared_ptr<const arrow::KeyValueMetadata> notes_for_copy(
    const parquet::FileMetaData& footer, std::span<const ParquetColumn> added) {
  if (added.empty()) return footer.key_value_metadata();
  // Each note lists the columns, so none can stay as it is.
  const auto notes = std::make_shared<arrow::KeyValueMetadata>();
  if (const auto note = arrow_note(footer, added)) notes->Append(arrow_key, *note);
  if (const auto note = spark_note(footer, added)) notes->Append(spark_key, *note);
  return notes->size() == 0 ? nullptr : notes;
}

}  // namespace hibana::detail
