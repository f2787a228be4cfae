#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/function_ref.hpp"
#include "history/lines.hpp"

namespace hibana::detail {

/// A line that cannot be read. The message has its file and number.
class DamagedLog : public InputError {
 public:
  using InputError::InputError;
};

/// Reads a log that may still be growing.
class LogReader {
 public:
  /// Returns whether to go on.
  using Visitor = FunctionRef<bool(const Event&)>;

  /// `log` is a run's folder, or one file with all its lines.
  explicit LogReader(std::string log) : log_(std::move(log)) {}

  /// Shows the events that have not been shown yet. A last line that is cut off is left for later.
  void read_on(Visitor visit);
  /// The same, but it passes over all except the last lines.
  void read_end(Visitor visit);

  /// Known once anything has been read.
  [[nodiscard]] const LogHead& head() const { return head_; }
  /// The time of the latest line.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  [[nodiscard]] std::vector<std::string> segments() const;
  bool read_segment(const std::string& path, bool last, Visitor visit);
  std::optional<Event> take(std::string_view line);

  std::string log_;
  LogHead head_;
  double seconds_ = 0;
  // Where the next line starts.
  std::size_t segment_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t line_ = 1;
  FlatJson room_;
};

}  // namespace hibana::detail
