// Gzip through ISA-L, whose streaming inflate is several times as fast as zlib's.

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>

#include "io/unpacking.hpp"

namespace hibana {
namespace {

class GzipStream final : public Unpacker {
 public:
  explicit GzipStream(const TextFile& file) : Unpacker(file, "gzip") { isal_inflate_init(&state_); }

 private:
  std::size_t unpack(std::span<char> out) override {
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    while (state_.avail_out > 0 && fault_ == nullptr && (in_member_ || begin_member())) inflate();
    return out.size() - state_.avail_out;
  }

  [[nodiscard]] std::size_t unused_input() const override { return state_.avail_in; }

  bool has_input() {
    if (state_.avail_in == 0) {
      const std::span<char> input = next_input();
      state_.avail_in = static_cast<std::uint32_t>(input.size());
      state_.next_in = reinterpret_cast<std::uint8_t*>(input.data());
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

  bool in_member_ = false;
  inflate_state state_;
};

}  // namespace

std::unique_ptr<Unpacker> open_gzip(const TextFile& file) {
  return std::make_unique<GzipStream>(file);
}

std::uint64_t stated_gzip_size(const InputFile& file) {
  // The trailer has the size of the last member, modulo 4 GiB.
  std::array<char, 4> trailer{};
  file.read_at(file.size() - std::min<std::uint64_t>(file.size(), trailer.size()), trailer);
  return std::bit_cast<std::uint32_t>(trailer);
}

}  // namespace hibana
