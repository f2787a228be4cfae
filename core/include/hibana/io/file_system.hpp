#pragma once

// Wherever a path is accepted, it is a file of this machine or a URL such as `s3://bucket/key`.

#include <cstddef>
#include <cstdint>
#include <map>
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
  std::uint64_t version = 0;  ///< Differs once the file has changed. A listing's may not.
  bool device = false;        ///< Or a pipe.
};

/// An open file. Any number of threads may read it at once. It needs no buffer of its own.
class FileReader {
 public:
  virtual ~FileReader() = default;
  [[nodiscard]] virtual const FileFacts& facts() const = 0;
  /// Fills `out`, or as much of it as the file has left.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> out) const = 0;
};

/// What has been written counts only once `close` returns. The pieces may be small.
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
  /// What lies directly in a folder, in any order. On a store of objects, a missing one is empty.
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

  /// False for a store of objects. There a file appears whole when it is closed, a folder is no
  /// more than the files in it, and `rename` and `replace` copy, a file at a time.
  [[nodiscard]] virtual bool renames() const { return true; }
  /// Moves a file or folder to where one of its kind may lie. By default that one is first moved
  /// aside, so for a moment there is neither.
  virtual void replace(const std::string& from, const std::string& to);
  /// One file, over any at `to`. By default the bytes pass through this process.
  virtual void copy(const std::string& from, const std::string& to);
  /// Keeps other users out of a folder, where the storage has such a thing.
  virtual void make_private(const std::string& /*folder*/) {}
  /// The one spelling of a place that has several. It need not exist.
  virtual std::string canonical(const std::string& path);
};

/// It lasts as long as the process, or as its mount. An unknown scheme is an `InputError`.
[[nodiscard]] FileSystem& file_system_for(const std::string& path);

/// A local path that cannot be looked at counts as absent. A store that refuses is an error.
[[nodiscard]] std::optional<FileFacts> look_at(const std::string& path);
[[nodiscard]] bool is_file(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);
/// In order of their names. Nothing if the folder does not exist.
[[nodiscard]] std::vector<FileFacts> entries_of(const std::string& folder);
/// Where a folder's files lie. That is the folder itself, except while an `AtomicFolder` takes its
/// place on a store that cannot rename. `entries_of` allows for this already.
[[nodiscard]] std::string settled_folder(const std::string& folder);

[[nodiscard]] std::string read_whole_file(const std::string& path);
/// For a file that appears whole or not at all, see `AtomicFile`.
void write_whole_file(const std::string& path, std::string_view bytes);
/// Between any two kinds of storage.
void copy_whole_file(const std::string& from, const std::string& to);
/// Removes a file or folder if it can, and never throws.
void try_to_remove(const std::string& path) noexcept;

/// Keys such as `hibana.s3.endpoint`, as in `Settings::services`. They may hold secrets.
using StorageSettings = std::map<std::string, std::string>;

/// Lays these over the process's other settings until the result is dropped. A `Context` does so
/// with its own, so this is for URLs that are used without one.
[[nodiscard]] std::shared_ptr<void> use_storage_settings(StorageSettings settings);

}  // namespace hibana
