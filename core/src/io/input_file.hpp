#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "hibana/io/text_source.hpp"

namespace hibana {

/// An open regular file. It is read into the caller's buffer, not mapped, so that its pages never
/// count as the process's memory.
class InputFile {
 public:
  InputFile(const std::string& path, std::string name);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// A hash of its size and times. No tool can put back the time of the last change of status.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Fills `out`, or as much of it as the file has left.
  std::size_t read_at(std::uint64_t offset, std::span<char> out) const;
  /// Fills all of `out`, or throws.
  void fill(std::uint64_t offset, std::span<char> out) const;

 private:
  std::string name_;
  std::uint64_t size_ = 0;
  std::uint64_t version_ = 0;
  int descriptor_ = -1;
};

/// The text of a file, unpacked and in UTF-8, from some offset on.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// Returns 0 only at the end. Every byte before a fault is delivered before the fault is thrown.
  virtual std::size_t read(std::span<char> out) = 0;
  /// Reads until `out` is full or the text ends.
  std::size_t fill(std::span<char> out);
};

/// `file` must outlive the stream.
[[nodiscard]] std::unique_ptr<ByteStream> open_text(const TextFile& file, std::uint64_t offset);

[[noreturn]] void refuse_parquet(const TextFile& file);

}  // namespace hibana
