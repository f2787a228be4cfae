#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "io/input_file.hpp"

namespace hibana {

/// An archive may unpack to this much, and to `greatest_ratio` times what has been read of it.
inline constexpr std::uint64_t unpacked_allowance = std::uint64_t{128} << 20;
inline constexpr std::uint64_t greatest_ratio = 500;

/// What all archives share: their input, their faults, and the limit on what they unpack to.
class Unpacker : public ByteStream {
 public:
  std::size_t read(std::span<char> out) final;

  /// Whether it has so far grown faster than a whole archive may.
  [[nodiscard]] bool swells() const { return unpacked_ > greatest_ratio * used_input(); }

 protected:
  static constexpr const char* cut_off = "is cut off; copy or make it again";
  static constexpr const char* damaged = "is damaged; copy or make it again";

  Unpacker(const TextFile& file, const char* format) : file_(file), format_(format) {}

  /// The next bytes of the archive, or none at its end.
  std::span<char> next_input();

  /// Ends the sentence "the archive ...". It is thrown once all before it has been read.
  const char* fault_ = nullptr;

 private:
  /// Stops when `out` is full, at the end, or at a fault.
  virtual std::size_t unpack(std::span<char> out) = 0;
  /// What is left of the latest input.
  [[nodiscard]] virtual std::size_t unused_input() const = 0;

  [[nodiscard]] std::uint64_t used_input() const { return offset_ - unused_input(); }

  InputFile file_;
  const char* format_;
  std::uint64_t offset_ = 0;
  std::uint64_t unpacked_ = 0;
  std::array<char, std::size_t{1} << 16> input_;
};

[[nodiscard]] std::unique_ptr<Unpacker> open_gzip(const TextFile& file);
[[nodiscard]] std::unique_ptr<Unpacker> open_zstd(const TextFile& file);

/// What an archive says of its size, which may be false or cover only one of its members.
[[nodiscard]] std::uint64_t stated_gzip_size(const InputFile& file);
[[nodiscard]] std::uint64_t stated_zstd_size(const InputFile& file);

/// A guess at how much an archive holds. One that heads straight for the limit is refused here,
/// before any of its rows takes memory.
[[nodiscard]] std::uint64_t estimate_unpacked(const TextFile& file, const InputFile& input);

}  // namespace hibana
