#pragma once

// Which `FileSystem` serves a URL, and how its settings get from the driver to executors.

#include <memory>
#include <string>
#include <string_view>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// A line of the table in schemes.cpp.
struct Scheme {
  std::string_view name;
  /// Called at the first URL of the scheme, and again after the settings have changed. It must not
  /// use `file_system_for`. The one object serves all hosts, and any number of threads.
  std::unique_ptr<FileSystem> (*make)(const StorageSettings& settings);
  /// Adds what it finds on the driver's machine, such as variables or parsed files, under keys of
  /// its own. Executors get the result and do not call it. It also runs for programs that use no
  /// URL, so it is quick, adds a few kilobytes at most, and leaves any complaint to `make`.
  void (*capture)(StorageSettings& settings) = nullptr;
};

/// The settings in use, with all that the schemes capture. They hold secrets, so they travel only
/// in the ticket.
StorageSettings storage_for_executors();
/// For an executor to call before its first task.
void adopt_storage(StorageSettings settings);

/// Serves the URLs whose `url_root` is `root`, such as `driver://7f3a`, until the result is
/// dropped.
[[nodiscard]] std::shared_ptr<void> mount(std::string root, std::shared_ptr<FileSystem> storage);

/// Such as `hdfs:/data`, which would pass for a local path. Throws `InputError`.
void refuse_url_with_one_slash(const std::string& path);

}  // namespace hibana::detail
