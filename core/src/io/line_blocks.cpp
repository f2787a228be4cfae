#include "io/line_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "hibana/errors.hpp"
#include "io/input_meter.hpp"

namespace hibana {
namespace {

constexpr std::size_t usual_room = std::size_t{1} << 16;

/// Moves a cut inside a packed file to one of a few places. Each reader of such a file must unpack
/// all that precedes its slice, so more readers would only add work.
std::uint64_t snap_cut(const TextFile& file, std::uint64_t cut) {
  constexpr std::uint64_t most_readers = 4;
  constexpr std::uint64_t smallest_shared = std::uint64_t{1} << 20;
  if (file.seekable()) return cut;
  const std::uint64_t readers = file.size < smallest_shared ? 1 : most_readers;
  return ((cut * readers) + (file.size / 2)) / file.size * file.size / readers;
}

/// The length of `text` up to and including the line ending at or after `position`.
std::size_t through_line_end(std::string_view text, std::size_t position) {
  const std::size_t end = text.find_first_of("\r\n", position);
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

}  // namespace

std::vector<FileSlice> slices_of(const TextSource& source, std::size_t part, std::size_t parts) {
  const std::uint64_t total = source.size();
  const auto cut_before = [&](std::size_t index) {
    return (total / parts * index) + (total % parts * index / parts);
  };
  std::vector<FileSlice> slices;
  std::uint64_t before = 0;
  for (const TextFile& file : source.files) {
    if (file.size == 0) continue;
    const auto within_file = [&](std::uint64_t cut) {
      return snap_cut(file, std::clamp(cut, before, before + file.size) - before);
    };
    const std::uint64_t begin = within_file(cut_before(part));
    const std::uint64_t end = within_file(cut_before(part + 1));
    if (begin < end) {
      slices.push_back({&file, begin, end == file.size ? FileSlice::to_the_end : end});
      detail::expect_input(end - begin);
    }
    before += file.size;
  }
  return slices;
}

LineBlocks::LineBlocks(const FileSlice& slice, std::uint64_t longest_line)
    : slice_(slice),
      most_room_(longest_line + 2),
      in_foreign_line_(slice.begin > slice.file->start),
      offset_(in_foreign_line_ ? slice.begin - 1 : slice.file->start),
      stream_(open_text(*slice.file, offset_)),
      buffer_(std::min(usual_room, most_room_) + padding) {}

std::string_view LineBlocks::next() {
  while (true) {
    std::memmove(buffer_.data(), buffer_.data() + taken_, filled_ - taken_);
    filled_ -= taken_;
    offset_ += taken_;
    taken_ = 0;
    if (offset_ >= slice_.end) return {};
    const std::string_view lines = whole_lines();
    if (lines.empty() && !at_end_) {
      throw LongLine(slice_.file->name + ": a line is longer than the limit of " +
                     std::to_string(most_room_ - 2) + " bytes");
    }
    if (lines.empty()) return {};
    if (in_foreign_line_) {
      in_foreign_line_ = false;
      taken_ = through_line_end(lines, 0);
      continue;
    }
    const std::uint64_t owned = slice_.end - offset_;
    taken_ = owned < lines.size() ? through_line_end(lines, owned - 1) : lines.size();
    return lines.substr(0, taken_);
  }
}

std::string_view LineBlocks::extend() {
  taken_ = std::max(taken_, whole_lines().size());
  return {buffer_.data(), taken_};
}

/// The whole lines in the buffer, once there are more than were taken. Empty if there is no room.
std::string_view LineBlocks::whole_lines() {
  while (true) {
    std::string_view text(buffer_.data(), filled_);
    if (at_end_) {
      if (filled_ > 0 && !text.ends_with('\n')) buffer_[filled_++] = '\n';
      return {buffer_.data(), filled_};
    }
    // The LF of a CRLF may be still to come.
    if (text.ends_with('\r')) text.remove_suffix(1);
    const std::size_t last = text.substr(std::min(taken_, text.size())).find_last_of("\r\n");
    if (last != std::string_view::npos) return text.substr(0, taken_ + last + 1);
    if (!read_more()) return {};
  }
}

bool LineBlocks::read_more() {
  std::size_t room = buffer_.size() - padding;
  if (filled_ == room) {
    if (room == most_room_) return false;
    room = std::min(room * 2, most_room_);
    buffer_.resize(room + padding);
  }
  const std::size_t count = stream_->read({buffer_.data() + filled_, room - filled_});
  filled_ += count;
  at_end_ = count == 0;
  return true;
}

std::uint64_t count_lines(std::string_view block) {
  if (!block.contains('\r')) return static_cast<std::uint64_t>(std::ranges::count(block, '\n'));
  std::uint64_t count = 0;
  for (LineCursor lines(block); !lines.done(); lines.next()) ++count;
  return count;
}

}  // namespace hibana
