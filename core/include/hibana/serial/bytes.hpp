#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hibana {
namespace detail {

class ParcelContent;

/// Broadcast values by id. They cross a connection once, beside the messages that name them.
using Attachments = std::map<std::uint64_t, std::shared_ptr<ParcelContent>>;

}  // namespace detail

/// Encoded data is cut into chunks, all but the last of `chunk_size` bytes. A chunk moves into and
/// out of a network message without a copy, and no value is too large for one.
using Chunks = std::vector<std::string>;
inline constexpr std::size_t chunk_size = std::size_t{1} << 18;

/// Where a `Codec` writes.
class Writer {
 public:
  explicit Writer(detail::Attachments* attachments = nullptr) : attachments_(attachments) {}

  void write(const void* data, std::size_t size) {
    if (size - 1 < last_.size() - used_) {  // An empty value may have no address.
      std::memcpy(last_.data() + used_, data, size);
      used_ += size;
    } else {
      write_across_chunks(static_cast<const char*>(data), size);
    }
  }

  /// Replaces bytes already written, such as a length that was not yet known.
  void overwrite(std::size_t position, const void* data, std::size_t size);

  [[nodiscard]] std::size_t size() const { return full_.size() * chunk_size + used_; }
  [[nodiscard]] detail::Attachments* attachments() const { return attachments_; }
  void stop_attaching() { attachments_ = nullptr; }
  [[nodiscard]] Chunks finish() &&;

 private:
  void write_across_chunks(const char* data, std::size_t size);

  Chunks full_;
  std::string last_;  // Only its first `used_` bytes are written.
  std::size_t used_ = 0;
  detail::Attachments* attachments_;
};

/// Where a `Codec` reads. A copy reads the same bytes again. Reading past the end is a `JobError`.
class Reader {
 public:
  Reader() = default;
  explicit Reader(Chunks chunks, const detail::Attachments* attachments = nullptr);

  void read(void* data, std::size_t size) {
    if (size != 0 && size < piece_.size()) {  // An empty value may have no address.
      std::memcpy(data, piece_.data(), size);
      piece_.remove_prefix(size);
    } else {
      read_across_chunks(static_cast<char*>(data), size);
    }
  }

  /// Skips `size` bytes and returns a reader for them alone, which shares the chunks.
  Reader split_off(std::size_t size);
  void copy_rest_to(Writer& out) const;

  [[nodiscard]] std::size_t remaining() const { return piece_.size() + (end_ - next_); }
  [[nodiscard]] const detail::Attachments* attachments() const { return attachments_; }

 private:
  void read_across_chunks(char* data, std::size_t size);
  void require(std::size_t size) const;
  void seek(std::size_t position);

  std::shared_ptr<const Chunks> chunks_;
  std::string_view piece_;  // What is left of the current chunk.
  std::size_t next_ = 0;    // The position just past `piece_`.
  std::size_t end_ = 0;
  const detail::Attachments* attachments_ = nullptr;
};

}  // namespace hibana
