#include "history/log_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "hibana/io/paths.hpp"
#include "history/log_folder.hpp"

namespace hibana::detail {
namespace {

/// Few bytes at first, since a list of runs needs only the top of each log.
constexpr std::size_t first_piece = std::size_t{16} << 10U;
constexpr std::size_t largest_piece = std::size_t{4} << 20U;

class NewerVersion : public InputError {
  using InputError::InputError;
};

/// A store refuses to read on in a file that has been replaced, as a running log's last segment is
/// every few seconds.
auto with_retries(const std::string& path, auto read) {
  for (int left = is_remote(path) ? 4 : 0;; --left) {
    try {
      return read();
    } catch (const DamagedLog&) {
      throw;
    } catch (const InputError&) {
      if (left == 0) throw;
    }
  }
}

void read_more(const FileReader& file, std::uint64_t offset, std::size_t most, std::string& out) {
  const std::size_t before = out.size();
  out.resize(before + std::min<std::uint64_t>(most, file.facts().size - offset));
  if (file.read_at(offset, std::span(out).subspan(before)) == out.size() - before) return;
  throw InputError(file.facts().path + ": the file shrank while it was being read");
}

/// Where the last line that has its ending starts.
std::uint64_t start_of_last_line(const FileReader& file) {
  const std::uint64_t size = file.facts().size;
  for (std::uint64_t length = first_piece; length <= 4 * longest_log_line; length *= 4) {
    if (length >= size) return 0;
    std::string tail;
    read_more(file, size - length, length, tail);
    const std::size_t ending = tail.rfind('\n');
    if (ending == tail.npos) continue;
    const std::size_t before = tail.rfind('\n', tail.find_last_not_of("\r\n", ending));
    if (before < ending) return size - length + before + 1;
  }
  return 0;
}

}  // namespace

std::vector<std::string> LogReader::segments() const {
  FileSystem& storage = file_system_for(log_);
  const auto found = storage.look(log_);
  if (!found) throw InputError(log_ + ": no such file or folder");
  if (!found->folder) return {log_};
  std::map<std::size_t, std::string> numbered;
  for (FileFacts& entry : storage.list(log_)) {
    if (const auto number = segment_number(base_name(entry.path))) {
      numbered[*number] = std::move(entry.path);
    }
  }
  std::vector<std::string> paths;
  while (numbered.contains(paths.size())) paths.push_back(numbered[paths.size()]);
  if (paths.size() < std::max(numbered.size(), segment_ + 1)) {
    throw InputError(join_path(log_, segment_name(paths.size())) +
                     ": this part of the log is missing");
  }
  return paths;
}

void LogReader::read_on(Visitor visit) {
  const std::vector<std::string> paths = segments();
  while (true) {
    const bool last = segment_ + 1 >= paths.size();
    if (!with_retries(log_, [&] { return read_segment(paths.at(segment_), last, visit); })) return;
    if (head_.version == 0) throw InputError(paths.front() + ": the file is empty");
    if (last) return;
    ++segment_;
    offset_ = 0;
    line_ = 1;
  }
}

// A copy skips ahead. It cannot number the lines, so any damage is found again from here.
void LogReader::read_end(Visitor visit) {
  const std::vector<std::string> paths = segments();
  try {
    with_retries(log_, [&] {
      LogReader ahead(log_);
      ahead.head_ = head_;
      ahead.offset_ = start_of_last_line(*file_system_for(log_).open(paths.back()));
      if (segment_ + 1 == paths.size()) ahead.offset_ = std::max(ahead.offset_, offset_);
      ahead.read_segment(paths.back(), true, visit);
      seconds_ = std::max(seconds_, ahead.seconds_);
    });
  } catch (const DamagedLog&) {
    read_on(visit);
  }
}

bool LogReader::read_segment(const std::string& path, bool last, Visitor visit) {
  const auto file = file_system_for(path).open(path);
  const std::uint64_t size = file->facts().size;
  const auto refusal = [&](std::string_view cause) {
    const bool no_log = head_.version == 0;
    return DamagedLog(fmt::format("{}:{}: {}; {}", path, line_, cause,
                                  no_log ? "the file is no event log of Hibana's"
                                         : "the log is damaged, so remove or mend this line"));
  };
  std::string unread;
  for (std::size_t piece = head_.version == 0 ? first_piece : largest_piece;
       offset_ + unread.size() < size; piece = std::min(piece * 4, largest_piece)) {
    read_more(*file, offset_ + unread.size(), piece, unread);
    const bool whole = offset_ + unread.size() == size;
    std::string_view rest = unread;
    while (!rest.empty()) {
      const std::size_t length = std::min(rest.find('\n'), rest.size());
      const bool ended = length < rest.size();
      if (length >= longest_log_line) throw refusal("the line is past the limit of 4 MiB");
      if (!ended && !whole) break;
      std::optional<Event> event;
      try {
        event = take(rest.substr(0, length));
      } catch (const NewerVersion& error) {
        throw DamagedLog(fmt::format("{}: {}", path, error.what()));
      } catch (const InputError& error) {
        if (!ended && last && head_.version != 0) return true;
        throw refusal(error.what());
      }
      const std::size_t taken = length + (ended ? 1 : 0);
      rest.remove_prefix(taken);
      offset_ += taken;
      line_ += ended ? 1 : 0;
      if (event && !visit(*event)) return false;
    }
    unread.erase(0, unread.size() - rest.size());
  }
  return true;
}

std::optional<Event> LogReader::take(std::string_view text) {
  if (text.empty() || text == "\r") return std::nullopt;
  LogLine line = parse_line(text, room_);
  if (auto* head = std::get_if<LogHead>(&line.content)) {
    if (head_.version != 0) throw InputError("a second log starts here");
    if (head->version < 1) throw InputError("\"version\" must be 1 or more");
    if (head->version > log_version) {
      throw NewerVersion(fmt::format(
          "this event log is of version {}, and this Hibana reads up to {}; use a newer one",
          head->version, log_version));
    }
    head_ = std::move(*head);
  }
  if (head_.version == 0) throw InputError("the first line is no LogStarted");
  seconds_ = std::max(seconds_, line.seconds);
  auto* body = std::get_if<EventBody>(&line.content);
  return body != nullptr ? std::optional<Event>({line.seconds, std::move(*body)}) : std::nullopt;
}

}  // namespace hibana::detail
