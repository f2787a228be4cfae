#pragma once

// Whether the driver of a log that has no end is still running.

#include "history/lines.hpp"

namespace hibana::detail {

/// The longest that a driver leaves its log without a new line, in seconds.
inline constexpr double longest_silence = 15;

double seconds_since_1970();

/// For a log that this process starts now.
LogHead head_of_this_process();

/// On the driver's own machine this is certain. Elsewhere it goes by the `seconds` of the log's
/// last line, and allows for clocks that differ a little.
bool driver_lives(const LogHead& head, double seconds);

}  // namespace hibana::detail
