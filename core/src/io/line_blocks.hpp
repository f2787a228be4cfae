#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/io/text_source.hpp"
#include "io/input_file.hpp"

namespace hibana {

/// The lines of one file that start at an offset from `begin` up to `end`.
struct FileSlice {
  static constexpr std::uint64_t to_the_end = std::numeric_limits<std::uint64_t>::max();

  const TextFile* file = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = to_the_end;
};

/// The slices that make up one of `parts` contiguous parts of `source`.
[[nodiscard]] std::vector<FileSlice> slices_of(const TextSource& source, std::size_t part,
                                               std::size_t parts);

/// Reads a slice as blocks of whole lines, small enough to stay in the processor's cache.
class LineBlocks {
 public:
  /// This many bytes past the end of a block may be loaded, though they mean nothing.
  static constexpr std::size_t padding = 64;

  LineBlocks(const FileSlice& slice, std::uint64_t longest_line);

  /// The next block, in which every line has an ending, or an empty one when the slice is done.
  std::string_view next();

  /// Leaves all but the first `length` bytes of the latest block for the next.
  void keep(std::size_t length) { taken_ = length; }

  /// The latest block with further lines, even past the slice's end, unless the file has no more or
  /// the block would be longer than a line may be.
  std::string_view extend();

  /// Where in the file the latest block starts.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  std::string_view whole_lines();
  bool read_more();

  FileSlice slice_;
  std::size_t most_room_;
  /// A slice that starts inside a file begins one byte early, in its predecessor's last line.
  bool in_foreign_line_;
  std::uint64_t offset_;
  std::unique_ptr<ByteStream> stream_;
  Array<char> buffer_;
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  bool at_end_ = false;
};

/// The lines of a block.
[[nodiscard]] std::uint64_t count_lines(std::string_view block);

/// Hands out the lines of a block one at a time, without their endings.
class LineCursor {
 public:
  explicit LineCursor(std::string_view block) : block_(block), return_(block.find('\r')) {}

  [[nodiscard]] bool done() const { return position_ >= block_.size(); }
  /// Where the next line starts.
  [[nodiscard]] std::size_t position() const { return position_; }

  std::string_view next() {
    if (feed_ <= position_) feed_ = block_.find('\n', position_);
    if (return_ < position_) return_ = block_.find('\r', position_);
    const std::size_t end = feed_ < return_ ? feed_ : return_;
    const std::string_view line = block_.substr(position_, end - position_);
    position_ = end + (feed_ == end + 1 ? 2 : 1);
    return line;
  }

 private:
  std::string_view block_;
  std::size_t position_ = 0;
  // The next LF and CR are remembered, so that a block that lacks one is searched only once.
  std::size_t feed_ = 0;
  std::size_t return_;
};

}  // namespace hibana
