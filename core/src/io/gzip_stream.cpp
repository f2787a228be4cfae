// Gzip through ISA-L, whose streaming inflate is several times as fast as zlib's.

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>

#include "hibana/errors.hpp"
#include "io/input_file.hpp"

namespace hibana {
namespace {

class GzipStream final : public ByteStream {
 public:
  GzipStream(const TextFile& file, std::uint64_t offset) : file_(file.path, file.name) {
    isal_inflate_init(&state_);
    // The only way to an offset is through everything before it.
    std::array<char, buffer_size> discarded;
    while (offset > 0) {
      const std::size_t count =
          read(std::span(discarded).first(std::min<std::uint64_t>(offset, buffer_size)));
      if (count == 0) break;
      offset -= count;
    }
  }

  std::size_t read(std::span<char> out) override {
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    while (state_.avail_out > 0 && fault_ == nullptr && (in_member_ || begin_member())) inflate();
    const std::size_t count = out.size() - state_.avail_out;
    if (count == 0 && fault_ != nullptr) {
      throw InputError(file_.name() + ": the gzip archive " + fault_ + "; copy or make it again");
    }
    return count;
  }

 private:
  static constexpr std::size_t buffer_size = std::size_t{1} << 16;
  static constexpr const char* cut_off = "is cut off";
  static constexpr const char* damaged = "is damaged";

  bool has_input() {
    if (state_.avail_in == 0) {
      state_.avail_in = static_cast<std::uint32_t>(file_.read_at(offset_, input_));
      state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
      offset_ += state_.avail_in;
    }
    return state_.avail_in > 0;
  }

  /// An archive is a run of members, which zeros may pad.
  bool begin_member() {
    for (; has_input() && *state_.next_in == 0; --state_.avail_in) ++state_.next_in;
    if (!has_input()) return false;
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header header;
    isal_gzip_header_init(&header);
    int status = ISAL_END_INPUT;
    while (status == ISAL_END_INPUT && has_input())
      status = isal_read_gzip_header(&state_, &header);
    if (status != ISAL_DECOMP_OK) fault_ = status == ISAL_END_INPUT ? cut_off : damaged;
    in_member_ = fault_ == nullptr;
    return in_member_;
  }

  void inflate() {
    const bool had_input = has_input();
    const std::uint32_t room = state_.avail_out;
    if (isal_inflate(&state_) != ISAL_DECOMP_OK) {
      fault_ = damaged;
    } else if (state_.block_state == ISAL_BLOCK_FINISH) {
      in_member_ = false;
    } else if (!had_input && state_.avail_out == room) {
      fault_ = cut_off;
    }
  }

  InputFile file_;
  std::uint64_t offset_ = 0;
  bool in_member_ = false;
  const char* fault_ = nullptr;
  inflate_state state_;
  std::array<char, buffer_size> input_;
};

}  // namespace

std::unique_ptr<ByteStream> open_gzip(const TextFile& file, std::uint64_t offset) {
  return std::make_unique<GzipStream>(file, offset);
}

std::uint64_t estimate_gzip_text(const InputFile& file) {
  // The trailer has the size of the last member, modulo 4 GiB. Trust it if its ratio is usual.
  constexpr std::uint64_t usual_ratio = 3;
  constexpr std::uint64_t highest_ratio = 50;
  std::array<char, 4> trailer{};
  file.read_at(file.size() - std::min<std::uint64_t>(file.size(), trailer.size()), trailer);
  const std::uint64_t stated = std::bit_cast<std::uint32_t>(trailer);
  const bool plausible = stated >= file.size() && stated <= file.size() * highest_ratio;
  return plausible ? stated : file.size() * usual_ratio;
}

}  // namespace hibana
