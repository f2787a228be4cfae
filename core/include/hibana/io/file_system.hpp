#pragma once

// Wherever a path is accepted, it is a file of this machine or a URL such as `s3://bucket/key`.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hibana {

struct FileFacts {
  std::string path;
  bool folder = false;
  std::uint64_t size = 0;
  std::uint64_t version = 0;  ///< Differs once the file has changed.
};

/// An open file. Any number of threads may read it at once.
class FileReader {
 public:
  virtual ~FileReader() = default;
  [[nodiscard]] virtual const FileFacts& facts() const = 0;
  /// Fills `out`, or as much of it as the file has left.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> out) const = 0;
};

/// What has been written counts only once `close` returns.
class FileWriter {
 public:
  virtual ~FileWriter() = default;
  virtual void write(std::string_view bytes) = 0;
  virtual void close() = 0;
};

/// One kind of storage. Every path is whole, with its scheme and host. A path that is missing or
/// forbidden is an `InputError`; a fault that outlasts its retries is a `JobError`.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Nothing if it does not exist.
  virtual std::optional<FileFacts> look(const std::string& path) = 0;
  /// What lies directly in a folder, in any order.
  virtual std::vector<FileFacts> list(const std::string& folder) = 0;
  virtual std::unique_ptr<FileReader> open(const std::string& path) = 0;
  /// Replaces any file there.
  virtual std::unique_ptr<FileWriter> create(const std::string& path) = 0;
  /// With its parents. It may exist already.
  virtual void make_folder(const std::string& path) = 0;
  /// Moves a file or folder. Returns false, and changes nothing, if `to` exists.
  virtual bool rename(const std::string& from, const std::string& to) = 0;
  /// A file, or a folder with all that it holds. It need not exist.
  virtual void remove(const std::string& path) = 0;
};

}  // namespace hibana
