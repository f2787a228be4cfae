#pragma once

// Kubernetes keeps one log for both of a container's streams, and only the newest part of it. So a
// driver's pod puts a mark before each line of standard error, and a reader finds its place again
// by the time of the last line that it saw.

#include <cstdint>
#include <string>
#include <string_view>

#include "cluster/process.hpp"

namespace hibana::detail::kubernetes {

/// The command that runs `words` with its standard error marked. No output may hold `mark`.
Words with_marked_errors(const std::string& mark, const Words& words);

/// How far a reader has come.
struct LogPlace {
  std::uint64_t offset = 0;  ///< In its own stream.
  int lines = 0;             ///< How many that have `time` it has passed.
  std::string time;          ///< Empty at the start.

  static LogPlace read(const std::string& text);
  [[nodiscard]] std::string text() const;
};

/// What one stream has after `place`, which moves on. `log` has times, and begins no later than
/// `place` unless that part is lost. The errors then tell of the loss.
std::string read_on(std::string_view log, const std::string& mark, bool errors, LogPlace& place);

}  // namespace hibana::detail::kubernetes
