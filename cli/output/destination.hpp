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
  /// With `outlives_reader`, a closed pipe throws nothing, so that the command can finish.
  explicit Destination(const std::optional<std::string>& path, bool outlives_reader = false);

  bool is_file() const { return file_.has_value(); }
  /// For messages.
  const std::string& name() const { return name_; }
  bool is_terminal() const;
  void write(std::string_view bytes);
  void commit();

 private:
  std::string name_;
  std::optional<AtomicFile> file_;
  bool outlives_reader_;
  bool reader_left_ = false;
};

}  // namespace hibana::cli
