#include "kubernetes/driver_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <sstream>
#include <vector>

namespace hibana::detail::kubernetes {
namespace {

// A line of the bare mark shows where the log begins, and ends any last line of output. The script
// is the container's first process, which alone gets its SIGTERM. A process that the driver has
// left behind may hold the pipe open.
constexpr std::string_view marking = R"sh(
mark=$1 pipe=$TMPDIR/errors
shift
mkfifo "$pipe" || exit
echo "$mark"
while IFS= read -r line || [ -n "$line" ]; do printf '%s %s\n' "$mark" "$line"; done <"$pipe" >&2 &
marker=$!
"$@" 2>"$pipe" &
driver=$!
trap 'kill "$driver"; interrupted=1' TERM
while interrupted=; wait "$driver" 2>/dev/null; status=$?; [ -n "$interrupted" ]; do :; done
echo "$mark"
{ sleep 5; kill "$marker"; } >/dev/null 2>&1 &
wait "$marker"
exit "$status"
)sh";

struct Line {
  std::string_view time;
  std::string_view text;  // With its line feed.
};

/// The whole ones, since the last may still grow.
std::vector<Line> lines_of(std::string_view log) {
  std::vector<Line> lines;
  for (std::size_t end = 0; (end = log.find('\n')) != log.npos; log.remove_prefix(end + 1)) {
    const std::size_t space = log.find(' ');
    if (space < end) lines.push_back({log.substr(0, space), log.substr(space + 1, end - space)});
  }
  return lines;
}

/// A line of errors may follow a part of a line of output.
std::string_view part_of(std::string_view text, const std::string& mark, bool errors) {
  const std::size_t found = text.find(mark);
  if (!errors) return text.substr(0, found);
  return found == text.npos ? "" : text.substr(found + mark.size() + 1);
}

}  // namespace

Words with_marked_errors(const std::string& mark, const Words& words) {
  Words arguments{mark};
  arguments.append_range(words);
  return shell_script(marking, arguments);
}

LogPlace LogPlace::read(const std::string& text) {
  LogPlace place;
  std::istringstream(text) >> place.offset >> place.lines >> place.time;
  return place;
}

std::string LogPlace::text() const { return fmt::format("{} {} {}", offset, lines, time); }

std::string read_on(std::string_view log, const std::string& mark, bool errors, LogPlace& place) {
  const std::vector<Line> lines = lines_of(log);
  if (lines.empty()) return "";
  std::size_t next = 0;
  for (int passed = 0; const auto& [number, line] : std::views::enumerate(lines)) {
    if (line.time == place.time && passed++ < place.lines) next = number + 1;
  }
  const bool whole = place.time.empty() ? lines.front().text == mark + '\n' : next > 0;
  std::string more;
  if (errors && !whole) {
    more = "notice: the node has rotated the driver's log, so some of its output may be missing\n";
  }
  for (const Line& line : lines | std::views::drop(next)) more += part_of(line.text, mark, errors);

  place.offset += more.size();
  place.time = lines.back().time;
  place.lines = static_cast<int>(std::ranges::count(lines, place.time, &Line::time));
  return more;
}

}  // namespace hibana::detail::kubernetes
