#pragma once

// The lines of an event log, to and from JSON.

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "hibana/events.hpp"
#include "history/flat_json.hpp"

namespace hibana::detail {

inline constexpr int log_version = 1;
inline constexpr std::size_t longest_log_line = std::size_t{4} << 20U;
/// A longer text is cut short as it is written.
inline constexpr std::size_t longest_log_text = std::size_t{64} << 10U;

/// The first line. Its last three fields tell whether the driver is still there.
struct LogHead {
  int version = 0;
  double time = 0;      ///< In seconds since 1970.
  std::string machine;  ///< Equal only where a process's number means the same.
  int process = 0;
  std::string birth;  ///< Tells the process from a later one of that number.
};

/// A sign of life from a driver that has nothing else to say.
struct Alive {};

struct LogLine {
  double seconds = 0;
  /// An event of a kind that this release does not know is read as `Alive`.
  std::variant<Alive, LogHead, EventBody> content;
};

/// Each adds a whole line. An event that would make too long a one becomes a `Notice`.
void append_line(std::string& out, const Event& event);
void append_line(std::string& out, const LogHead& head);
void append_sign_of_life(std::string& out, double seconds);

/// Roughly the bytes of memory that it takes.
std::size_t weight_of(const Event& event);

/// `room` is kept from line to line. An `InputError` says what is wrong, but not where.
LogLine parse_line(std::string_view line, FlatJson& room);

}  // namespace hibana::detail
