#pragma once

// The engine never looks at Python objects. Its elements are chunks, each a run of them as bytes:
//
//     the stream's size   8 bytes
//     the stream          a tag for each value, and then its bytes or its fields
//
// Values that have no tag of their own are `pickled`. If there are any, there follow the number of
// pieces, the size of each, and the pieces, aligned: the pickle of a list of those values, and then
// its out-of-band buffers. Only the build that wrote a chunk reads it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace hibana::python {

struct Chunk {
  std::int32_t target = 0;  ///< Before a shuffle, the partition that it is for.
  std::int64_t count = 0;
  std::string bytes;
};

/// Large enough to make a message cheap, and small enough to stay in a core's cache.
inline constexpr std::size_t chunk_bytes = std::size_t{1} << 17U;
inline constexpr std::size_t piece_alignment = 64;

enum class Tag : std::uint8_t {
  none,
  no,
  yes,
  small_integer,  ///< 4 bytes.
  integer,        ///< 8 bytes.
  real,
  text,  ///< A length, and UTF-8.
  bytes,
  tuple,  ///< 1 byte for the number of fields.
  pickled,
};

/// A length under this takes one byte. Any other is this byte and eight more.
inline constexpr std::uint8_t long_length = 255;

/// The first two parts of a chunk.
class TagStream {
 public:
  void add(Tag tag) { bytes_ += static_cast<char>(tag); }

  template <class Value>
  void add(Tag tag, Value value) {
    std::array<char, 1 + sizeof value> both{static_cast<char>(tag)};
    std::memcpy(both.data() + 1, &value, sizeof value);
    bytes_.append(both.data(), both.size());
  }

  void add_string(Tag tag, std::string_view text) {
    const std::uint64_t size = text.size();
    add(tag, size < long_length ? static_cast<std::uint8_t>(size) : long_length);
    if (size >= long_length) bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes_ += text;
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  /// Leaves the stream empty.
  std::string finish() {
    const std::uint64_t size = bytes_.size() - sizeof size;
    std::memcpy(bytes_.data(), &size, sizeof size);
    return std::exchange(bytes_, std::string(sizeof size, '\0'));
  }

 private:
  std::string bytes_ = std::string(sizeof(std::uint64_t), '\0');
};

}  // namespace hibana::python
