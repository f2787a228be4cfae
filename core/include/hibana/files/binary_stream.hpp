#pragma once

// The compiled half of the binary format (docs/binary-format.md): a part as a stream of bytes.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/files/parts.hpp"

namespace hibana {

class InputFile;

namespace detail {

static_assert(std::endian::native == std::endian::little, "Numbers are stored as they lie.");

/// What a part says of itself.
struct BinaryHeading {
  std::string shape;
  std::uint64_t part = 0;
  std::uint64_t parts = 0;
};

/// End with `finish`.
class BinaryWriter {
 public:
  BinaryWriter(const BinaryHeading& heading, ByteSink sink);

  void write(const void* data, std::size_t size) {
    if (size < block_.size() - used_) {
      std::memcpy(block_.data() + used_, data, size);
      used_ += size;
    } else {
      write_across_blocks(static_cast<const char*>(data), size);
    }
  }
  void count(std::uint64_t value);
  void text(std::string_view value);
  void finish();

 private:
  void write_across_blocks(const char* data, std::size_t size);
  void end_block();

  ByteSink sink_;
  std::string block_;
  std::size_t used_;
  std::uint64_t checksum_ = 0;
};

struct BinaryFile {
  std::string path;           ///< Absolute.
  std::string name;           ///< As the user would write it.
  std::uint64_t version = 0;  ///< As a `TextFile`'s.
};

/// Hands out only bytes whose checksum is right. Any fault is an `InputError` that names the file.
class BinaryReader {
 public:
  /// Refuses a file whose elements have another shape.
  BinaryReader(const BinaryFile& file, std::string_view shape);
  BinaryReader(const BinaryReader&) = delete;
  BinaryReader& operator=(const BinaryReader&) = delete;
  ~BinaryReader();

  [[nodiscard]] const BinaryHeading& heading() const { return heading_; }
  [[nodiscard]] bool more() { return !rest_.empty() || next_block(); }

  void read(void* data, std::size_t size) {
    if (size < rest_.size()) {
      std::memcpy(data, rest_.data(), size);
      rest_.remove_prefix(size);
    } else {
      read_across_blocks(static_cast<char*>(data), size);
    }
  }
  std::uint64_t count();
  /// The count of some things that take a byte or more each.
  std::size_t length();
  /// Valid until the next call.
  std::string_view text();
  [[noreturn]] void fail(std::string_view cause = "is damaged") const;

 private:
  void read_across_blocks(char* data, std::size_t size);
  void read_file(void* data, std::size_t size);
  bool next_block();

  std::unique_ptr<InputFile> file_;
  std::uint64_t offset_ = 0;
  std::uint64_t checksum_ = 0;
  std::string block_;
  std::string_view rest_;
  std::string long_text_;
  BinaryHeading heading_;
};

/// The parts behind a path, in order. All have this shape, and none is missing.
std::vector<BinaryFile> plan_binary(const std::string& path, std::string_view shape);

}  // namespace detail
}  // namespace hibana
