#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "hibana/io/file_system.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana {

/// An open regular file, here or at a URL. Reads may be small.
class InputFile {
 public:
  /// The `version` that it had when it was planned saves requests to a store.
  InputFile(const std::string& path, std::string name, std::uint64_t version = 0);
  explicit InputFile(const TextFile& file) : InputFile(file.path, file.name, file.version) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Differs once the file has changed.
  [[nodiscard]] std::uint64_t version() const { return reader_->facts().version; }
  [[nodiscard]] std::shared_ptr<const FileReader> reader() const { return reader_; }

  /// Fills `out`, or as much of it as the file has left.
  std::size_t read_at(std::uint64_t offset, std::span<char> out) const {
    return reader_->read_at(offset, out);
  }
  /// Fills all of `out`, or throws.
  void fill(std::uint64_t offset, std::span<char> out) const;

 private:
  std::string name_;
  std::shared_ptr<const FileReader> reader_;
  std::uint64_t size_;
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
