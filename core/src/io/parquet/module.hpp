#pragma once

// All that passes between core and the Parquet module, the only code that links Arrow. The module
// turns pages into values and back. What the values mean to Hibana is decided in core.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/file_system.hpp"
#include "hibana/io/parquet_writer.hpp"

namespace hibana::detail {

/// The most bytes in a page, or in any other buffer whose size a file declares.
inline constexpr std::int64_t largest_parquet_page = std::int64_t{1} << 30;
/// The most row groups, or fields of a schema.
inline constexpr std::int32_t longest_parquet_listing = 1 << 17;
inline constexpr std::int32_t deepest_parquet_schema = 64;
/// The most elements in all the lists of one cell.
inline constexpr std::size_t longest_parquet_list = std::size_t{1} << 24;

using Wide = __int128;

/// What a column's values are. The comments name their span in a `Chunk`.
enum class Stored : std::uint8_t {
  boolean,    // integers
  integer,    // integers
  natural,    // integers, which are to be taken as unsigned
  float32,    // floats
  float64,    // doubles
  decimal,    // decimals, over 10^scale
  text,       // texts, which may be any bytes
  uuid,       // texts of 16 bytes
  date,       // integers: days since 1970
  timestamp,  // integers: seconds since 1970, times 10^scale
  other,      // maps, lists of structs, intervals and the like, which cannot be read
};

/// A column of values. A struct has one for each field, named `outer.inner`.
struct Leaf {
  std::string name;
  Stored stored = Stored::other;
  int scale = 0;
  /// The definition level of a value that is not null.
  std::int16_t defined = 0;
  /// For each list around the values, outermost first, the level at which it has an element.
  std::vector<std::int16_t> lists;
};

/// A run of one column in Parquet's own form: levels for each slot, and a value for each slot that
/// is fully defined. Levels that could only be 0 are left out.
struct Chunk {
  std::size_t slots = 0;
  std::size_t values = 0;
  const std::int16_t* definitions = nullptr;
  const std::int16_t* repetitions = nullptr;
  const std::int64_t* integers = nullptr;
  const float* floats = nullptr;
  const double* doubles = nullptr;
  const Wide* decimals = nullptr;
  const std::string_view* texts = nullptr;
  /// If the texts come from a dictionary: its size, and the entry of each.
  std::size_t dictionary_size = 0;
  const std::int32_t* entries = nullptr;
};

/// A column that a folder's name stands for, as in `year=2024`.
struct FolderKey {
  std::string name;
  std::optional<std::string> value;
};

/// The base of what the module makes. Arrow's exceptions pass through every call.
class ModuleObject {
 public:
  ModuleObject() = default;
  ModuleObject(const ModuleObject&) = delete;
  ModuleObject(ModuleObject&&) = delete;
  ModuleObject& operator=(const ModuleObject&) = delete;
  ModuleObject& operator=(ModuleObject&&) = delete;
  virtual ~ModuleObject() = default;
};

class ChunkReader : public ModuleObject {
 public:
  /// Valid until the next call. It has no slots once the row group is over.
  virtual Chunk next() = 0;
};

class ParquetReader : public ModuleObject {
 public:
  [[nodiscard]] virtual std::vector<Leaf> leaves() const = 0;
  [[nodiscard]] virtual std::vector<std::int64_t> group_rows() const = 0;
  /// It must not outlive the file.
  virtual std::unique_ptr<ChunkReader> read(int group, int leaf) = 0;
};

class FileWriter : public ModuleObject {
 public:
  /// Takes the same whole rows of each column. Every level of a column may be null.
  virtual void write(std::span<const Chunk> columns) = 0;
  virtual void close() = 0;
};

/// Makes a file from some rows of others, with all their columns whatever the type.
class FileCopier : public ModuleObject {
 public:
  /// Adds those rows of a group whose byte in `sides` is `side`. Returns false, having done
  /// nothing, if the file's columns are not the pattern's in some order.
  virtual bool copy(ParquetReader& file, int group, std::span<const FolderKey> keys,
                    std::span<const std::uint8_t> sides, std::uint8_t side) = 0;
  virtual void close() = 0;
};

/// Writers append the file's bytes to `out`, which the caller empties when it likes.
struct ParquetModule {
  std::unique_ptr<ParquetReader> (*open)(std::shared_ptr<const hibana::FileReader> bytes);
  std::unique_ptr<FileWriter> (*create)(std::span<const ParquetColumn> columns, std::string& out);
  std::unique_ptr<FileCopier> (*create_like)(ParquetReader& pattern,
                                             std::span<const FolderKey> keys, std::string& out);
};

/// Loads the module on first use. Throws an `InputError` if it cannot.
const ParquetModule& parquet_module();

}  // namespace hibana::detail

/// The module's one symbol. Count it up whenever a release changes this file.
extern "C" [[gnu::visibility("default")]] const hibana::detail::ParquetModule hibana_parquet_2;
