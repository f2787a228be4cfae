#pragma once

#include <string>

namespace hibana::detail {

/// Whatever comes to lie at `path` is removed when this goes, or by `abandon_staged_outputs`.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::string path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

 private:
  std::string path_;
};

}  // namespace hibana::detail
