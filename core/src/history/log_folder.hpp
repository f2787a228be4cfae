#pragma once

// A run's log is a folder of numbered segments, since a store cannot add to a file.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

inline constexpr std::string_view log_prefix = "hibana-";

std::string segment_name(std::size_t number);
/// Nothing if that is no segment's name.
std::optional<std::size_t> segment_number(const std::string& name);

/// The folder of a new log, as its writer sees it.
class LogFolder {
 public:
  /// Makes it in `parent`, under a name that sorts by `time`, for its owner alone.
  LogFolder(const std::string& parent, double time);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The seconds for which lines should gather before they are added.
  [[nodiscard]] double pause() const { return file_ ? 0.2 : 2; }
  /// Readers see the lines once this returns.
  void add(std::string_view lines);

 private:
  FileSystem& storage_;
  std::string path_;
  std::unique_ptr<FileWriter> file_;  // On this machine, the only segment.
  std::string segment_;               // Elsewhere the last, which is replaced until it is full.
  std::size_t number_ = 0;
};

}  // namespace hibana::detail
