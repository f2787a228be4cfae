#pragma once

// Output that appears whole or not at all. It is built under a hidden name beside its target and
// renamed by `commit`; without a commit, the destructor removes it and the target is untouched.
// A target may be a URL; docs/storage.md says what is done where nothing can be renamed.
// A target that cannot be made is an `InputError`; a write that fails is a `JobError`.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "hibana/io/if_exists.hpp"

namespace hibana {

class FileWriter;

/// A file whose every write is checked. It has no buffer, so write large pieces.
class OutputFile {
 public:
  /// Creates or empties `path`. Messages call it `name`, if one is given.
  explicit OutputFile(const std::string& path, const std::string& name = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Some file systems report a failed write only now.
  void close();

 private:
  std::unique_ptr<FileWriter> writer_;  // Null once it is closed.
};

/// Replaces any file at `path`, keeping its permissions. A device or a pipe is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile(AtomicFile&&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { file_.write(bytes); }
  void commit();

 private:
  std::string name_;
  std::string target_;
  std::string staging_;
  OutputFile file_;
};

/// A folder that any process that reaches its storage can fill, through `staging()`.
class AtomicFolder {
 public:
  /// Refuses at once, before any work is done, unless the target is absent or may be replaced.
  explicit AtomicFolder(const std::string& path, IfExists if_exists = IfExists::refuse);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder(AtomicFolder&&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  AtomicFolder& operator=(AtomicFolder&&) = delete;
  ~AtomicFolder();

  /// The absolute path or the URL of the folder to write into.
  [[nodiscard]] const std::string& staging() const { return staging_; }
  void commit();

 private:
  std::string name_;
  std::string target_;
  std::string staging_;
  IfExists if_exists_;
};

}  // namespace hibana
