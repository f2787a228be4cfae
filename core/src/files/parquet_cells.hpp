#pragma once

#include <memory>
#include <string>

#include "hibana/files/parquet.hpp"
#include "io/parquet/source.hpp"

namespace hibana::detail {

/// A column of one row group. A value of the wanted type is taken as it is. Any other is spelled
/// and goes through `CellReader`, so it converts, or throws a `BadRow`, just as in JSON lines.
class GroupCells final : public ParquetCells {
 public:
  GroupCells(const OpenParquet& file, const RowGroup& group, const std::string& name);

  bool take_missing(bool wants_text) override;
  std::string_view text() override;
  std::int64_t integer(std::int64_t least, std::int64_t most) override;
  std::uint64_t natural(std::uint64_t most) override;
  void real(float& value) override;
  void real(double& value) override;
  bool boolean() override;
  bool begin_list() override;
  bool continue_list() override;

  /// Call after the group's last row.
  void expect_end();

 private:
  /// Whether there is a slot left, once the next chunk is read if need be.
  bool has_slot();
  /// The definition level of the next slot, which must exist.
  int level();
  [[nodiscard]] bool is_null(int level) const;
  /// Takes the next value if it is of the type `stored`; it is then at `value_ - 1`.
  bool takes(Stored stored);
  void put_back();
  /// Takes the next cell, whatever it is.
  CellReader as_text();

  const TextFile& file_;
  const std::string& name_;
  const Leaf& leaf_;
  std::unique_ptr<ChunkReader> chunks_;
  Chunk chunk_;
  std::size_t slot_ = 0;
  std::size_t value_ = 0;
  std::size_t depth_ = 0;     // The lists that are open.
  std::size_t elements_ = 0;  // Of this cell so far.
  Cell cell_;
  std::string room_;
};

}  // namespace hibana::detail
