#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hibana/page.hpp"

namespace hibana::detail {

/// A folder of logs, or one log.
class LogPlace {
 public:
  /// Throws `InputError` if there is nothing at `path`.
  explicit LogPlace(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_one_log() const { return one_log_; }
  /// The names of what may be logs, newest first as far as names tell.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Throws `InputError` for a name that would lead out of the place.
  [[nodiscard]] std::string log_named(const std::string& name) const;
  /// Nothing if it is no log after all. What is wrong with one is in the result.
  [[nodiscard]] std::optional<ListedRun> summary_of(const std::string& name) const;

 private:
  std::string path_;
  bool one_log_ = false;
};

}  // namespace hibana::detail
