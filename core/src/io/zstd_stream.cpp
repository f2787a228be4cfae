#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <new>

#include "io/unpacking.hpp"

namespace hibana {
namespace {

/// Reads a run of frames. The library refuses a window above 128 MiB before it allocates one.
class ZstdStream final : public Unpacker {
 public:
  explicit ZstdStream(const TextFile& file) : Unpacker(file, "zstd") {
    if (!state_) throw std::bad_alloc();
  }

 private:
  std::size_t unpack(std::span<char> out) override {
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    while (output.pos < output.size && fault_ == nullptr) {
      if (unused_input() == 0) {
        const std::span<char> input = next_input();
        input_ = {input.data(), input.size(), 0};
      }
      const bool at_end = input_.size == 0;
      if (at_end && !in_frame_) break;
      const std::size_t before = output.pos;
      const std::size_t status = ZSTD_decompressStream(state_.get(), &output, &input_);
      in_frame_ = status != 0;
      if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
        fault_ = "needs a window past the limit of 128 MiB; pack it again without --long";
      } else if (ZSTD_isError(status) != 0) {
        fault_ = damaged;
      } else if (at_end && in_frame_ && output.pos == before) {
        fault_ = cut_off;
      }
    }
    return output.pos;
  }

  [[nodiscard]] std::size_t unused_input() const override { return input_.size - input_.pos; }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  ZSTD_inBuffer input_{};
  bool in_frame_ = false;
};

}  // namespace

std::unique_ptr<Unpacker> open_zstd(const TextFile& file) {
  return std::make_unique<ZstdStream>(file);
}

std::uint64_t stated_zstd_size(const InputFile& file) {
  std::array<char, 18> header{};  // The longest that a frame can have.
  return ZSTD_getFrameContentSize(header.data(), file.read_at(0, header));
}

}  // namespace hibana
