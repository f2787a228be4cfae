#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "io/input_meter.hpp"
#include "io/line_blocks.hpp"

namespace hibana {

/// Counts a slice as its task's input, which `slices_of` has made it expect. The slices of a file
/// add up to its size, wherever its lines end.
class SliceMeter {
 public:
  explicit SliceMeter(const FileSlice& slice)
      : reached_(slice.begin),
        end_(slice.file->seekable() ? std::min(slice.end, slice.file->size) : slice.end) {}

  /// All before this offset in the file has been read.
  void reach(std::uint64_t offset) {
    offset = std::min(offset, end_);
    if (offset > reached_) detail::count_input(offset - std::exchange(reached_, offset));
  }

  /// The next block of a `LineBlocks` or a `RowBlocks`, counted.
  std::string_view next_of(auto& blocks) {
    const std::string_view block = blocks.next();
    reach(blocks.offset() + block.size());
    return block;
  }

 private:
  std::uint64_t reached_;
  std::uint64_t end_;
};

}  // namespace hibana
