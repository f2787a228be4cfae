#pragma once

// Running a program as an application, and looking after those that this user has run.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/properties.hpp"

namespace hibana {

struct Submission {
  /// A path, or a name on the `PATH`. If it ends in `.py`, `python` runs it.
  std::string program;
  std::vector<std::string> arguments;
  /// Under Spark's names or Hibana's. Later ones win, and all win over the file's.
  std::vector<Property> properties;
  /// Empty for `spark-defaults.conf` in `SPARK_CONF_DIR`, or else in `conf` of `SPARK_HOME`.
  std::string properties_file;
  std::string python = "python3";
};

enum class ApplicationState : std::uint8_t {
  queued,
  running,
  finished,
  failed,
  killed,
  lost,     ///< Its driver is gone and left no exit status, as when its host dies.
  unknown,  ///< It was started on another machine, or its resource manager does not answer.
};

std::string_view name_of(ApplicationState state);

struct ApplicationStatus {
  std::string id;
  std::string name;
  std::string master;
  std::string deploy_mode;
  std::string submitted;  ///< In UTC, as in `2030-01-31T09:00:00Z`.
  std::string job;        ///< The resource manager's id for it, if that runs the driver.
  ApplicationState state = ApplicationState::unknown;
  std::optional<int> exit_status;
};

struct Submitted {
  ApplicationStatus status;
  bool waited = false;  ///< Whether `submit` was to wait for its end.
};

/// Hears what happens to an application.
class ApplicationWatcher {
 public:
  virtual ~ApplicationWatcher() = default;
  virtual void notice(std::string_view text) = 0;
  /// The next bytes of its standard output, or of its standard error.
  virtual void output(std::string_view bytes) = 0;
  virtual void errors(std::string_view bytes) = 0;
};

/// Returns when the application has ended or, if its properties say not to wait, has been started.
/// In client mode, a driver that is waited for has this process's streams, gets its signals and
/// ends with it. Any other writes logs and outlives this process. What cannot run is an
/// `InputError`.
Submitted submit(const Submission& submission, ApplicationWatcher& watcher);

/// Oldest first.
std::vector<ApplicationStatus> list_applications();

/// Shows the application's logs so far or, with `follow`, until it ends.
void show_logs(const std::string& id, bool follow, ApplicationWatcher& watcher);

/// Returns once the application has ended. One that had already is left as it was.
ApplicationStatus kill_application(const std::string& id);

}  // namespace hibana
