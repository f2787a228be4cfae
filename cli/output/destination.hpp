#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/atomic_output.hpp"

namespace hibana::cli {

/// The reader of standard output has gone, as `head` does. That is no failure.
struct ClosedPipe : std::exception {};

/// Where the result goes: standard output, or a file that appears only when it is whole.
class Destination {
 public:
  explicit Destination(const std::optional<std::string>& path);

  bool is_file() const { return file_.has_value(); }
  /// For messages.
  const std::string& name() const { return name_; }
  bool is_terminal() const;
  void write(std::string_view bytes);
  void commit();

 private:
  std::string name_;
  std::optional<AtomicFile> file_;
};

}  // namespace hibana::cli
