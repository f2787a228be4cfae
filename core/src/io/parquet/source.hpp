#pragma once

// The files and row groups of a source that is Parquet.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/io/text_source.hpp"
#include "io/parquet/module.hpp"

namespace hibana::detail {

struct RowGroup {
  int index = 0;
  std::uint64_t rows_before = 0;  ///< In its file.
  std::uint64_t rows = 0;
};

/// A file that is being read. Its columns are its own and then its folders' keys. Every fault of
/// the file is an `InputError` that names it.
class OpenParquet {
 public:
  /// `file` is one of the source's.
  OpenParquet(const TextSource& source, const TextFile& file);

  [[nodiscard]] const TextFile& file() const { return file_; }
  /// Those that have rows.
  [[nodiscard]] std::vector<RowGroup> groups() const;
  [[nodiscard]] const std::vector<Leaf>& leaves() const { return leaves_; }
  /// The column of this very name, or else the same but for case and punctuation.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// With no leaf, all its cells are null. It must not outlive this file.
  [[nodiscard]] std::unique_ptr<ChunkReader> read(const RowGroup& group,
                                                  std::optional<std::size_t> leaf) const;
  /// What `read` yields for the same argument.
  [[nodiscard]] const Leaf& leaf(std::optional<std::size_t> index) const;
  /// Throws if the column is of a type that has no counterpart here.
  void refuse_unreadable(std::size_t leaf) const;
  /// The columns' names, for a message.
  [[nodiscard]] std::string listing() const;
  /// Those of the file's keys that are not among its own columns, as DuckDB may write them.
  [[nodiscard]] std::span<const FolderKey> keys() const { return keys_; }
  [[nodiscard]] ParquetReader& reader() const { return *reader_; }

 private:
  const TextFile& file_;
  std::unique_ptr<ParquetReader> reader_;
  std::vector<Leaf> leaves_;
  std::vector<FolderKey> keys_;
};

using GroupVisitor = FunctionRef<void(const OpenParquet&, const RowGroup&)>;

/// Shows `visit` the groups of one of `parts` contiguous parts of about equal size.
void for_each_group(const TextSource& source, std::size_t part, std::size_t parts,
                    GroupVisitor visit);

/// `file: row 7: `, for a row counted from 1.
[[nodiscard]] std::string place_of_row(const TextFile& file, std::uint64_t row);

[[noreturn]] void refuse_damaged(const TextFile& file, std::string_view cause);
/// Runs calls into the module, and blames `file` for what Arrow throws.
void blame(const TextFile& file, FunctionRef<void()> calls);

}  // namespace hibana::detail
