#include "history/listing.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/history.hpp"
#include "hibana/io/paths.hpp"
#include "history/liveness.hpp"
#include "history/log_folder.hpp"
#include "history/log_reader.hpp"
#include "storage/in_parallel.hpp"

namespace hibana {
namespace detail {
namespace {

bool has_first_segment(const std::string& folder) {
  return is_file(join_path(folder, segment_name(0)));
}

RunTotals read_ends(const std::string& log) {
  RunTotals totals;
  const auto note = [&](const Event& event) {
    if (const auto* start = std::get_if<event::ApplicationStarted>(&event.body)) {
      totals.name = start->name;
      totals.version = start->version;
    } else if (const auto* end = std::get_if<event::ApplicationEnded>(&event.body)) {
      totals.error = end->error;
      totals.state = end->error.empty() ? RunState::finished : RunState::failed;
    }
    return true;
  };
  LogReader reader(log);
  reader.read_on([&](const Event& event) { return !note(event); });
  reader.read_end(note);
  if (totals.state == RunState::running && !driver_lives(reader.head(), reader.seconds())) {
    totals.state = RunState::crashed;
    reader.read_end(note);  // It may have ended just now.
  }
  totals.time = reader.head().time;
  totals.seconds = reader.seconds();
  return totals;
}

}  // namespace

LogPlace::LogPlace(std::string path) : path_(std::move(path)) {
  const auto found = file_system_for(path_).look(path_);
  if (!found) throw InputError(path_ + ": no such folder; give the hibana.events.dir of some runs");
  one_log_ = !found->folder || has_first_segment(path_);
}

std::vector<std::string> LogPlace::names() const {
  if (one_log_) return {base_name(canonical_path(path_))};
  std::vector<std::string> names;
  for (const FileFacts& entry : file_system_for(path_).list(path_)) {
    if (entry.folder) names.push_back(base_name(entry.path));
  }
  std::ranges::sort(names, std::greater());
  return names;
}

std::string LogPlace::log_named(const std::string& name) const {
  if (one_log_) return path_;
  if (name.empty() || name == "." || name == ".." || name.contains('/') || name.contains('\0')) {
    throw InputError("there is no such run");
  }
  return join_path(path_, name);
}

std::optional<ListedRun> LogPlace::summary_of(const std::string& name) const {
  ListedRun run{.id = name};
  try {
    const std::string log = log_named(name);
    if (!one_log_ && !name.starts_with(log_prefix) && !has_first_segment(log)) return std::nullopt;
    run.totals = read_ends(log);
  } catch (const Error& error) {
    run.problem = error.what();
  }
  return run;
}

}  // namespace detail

void read_event_log(const std::string& log, FunctionRef<void(const Event&)> visit) {
  detail::LogReader(log).read_on([&](const Event& event) {
    visit(event);
    return true;
  });
}

void list_logged_runs(const std::string& place, FunctionRef<void(const ListedRun&)> visit) {
  const detail::LogPlace logs(place);
  for (const auto names : logs.names() | std::views::chunk(64)) {
    std::vector<std::optional<ListedRun>> runs(names.size());
    detail::in_parallel(runs.size(), [&](std::size_t i) {
      runs[i] = logs.summary_of(names[static_cast<std::ptrdiff_t>(i)]);
    });
    for (const auto& run : runs) {
      if (run) visit(*run);
    }
  }
}

}  // namespace hibana
