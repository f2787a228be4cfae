#pragma once

// Event logs, which a run writes if `hibana.events.dir` is set. A `log` is a run's folder, or one
// file with its lines. A `place` is a folder of logs, or one log. Either may be a URL.

#include <memory>
#include <string>

#include "hibana/events.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/page.hpp"
#include "hibana/serving.hpp"

namespace hibana {

/// Shows each event in turn. Damage is an `InputError` that gives the file and line, once the
/// events before it have been shown. A last line that was cut off is no damage.
void read_event_log(const std::string& log, FunctionRef<void(const Event&)> visit);

/// Shows each run, newest first. It reads only the two ends of a log, so the totals have the run's
/// name, version, state, error and times, and no counts.
void list_logged_runs(const std::string& place, FunctionRef<void(const ListedRun&)> visit);

/// Serves the list of runs and the page of each, at `port` or the next free one; 0 is any.
[[nodiscard]] std::unique_ptr<ServedPage> serve_history(const std::string& place, int port);

}  // namespace hibana
