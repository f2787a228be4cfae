// The fact `ended` says that all is in the record, and `released` that nothing is left to do.

#include "submit/remote_site.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <filesystem>
#include <thread>

#include "cluster/descriptor.hpp"
#include "hibana/stopwatch.hpp"
#include "submit/applications.hpp"

namespace hibana::detail {
namespace {

/// One process at a time may add to a record's logs.
class Turn {
 public:
  explicit Turn(const ApplicationRecord& record)
      : lock_(open(record.path("lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
              record.path()) {
    TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX));
  }

 private:
  Descriptor lock_;
};

void append(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600), path);
  if (write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw JobError(path + ": cannot write; make room");
  }
}

}  // namespace

std::string RemoteSite::start(const ApplicationRecord& record, const Terms& terms,
                              const Execution& /*driver*/) {
  std::string handle = launch(record, terms, Bundle::in(record.get("staging")));
  remove_staging(record);
  return handle;
}

ApplicationState RemoteSite::state_of(const ApplicationRecord& record) {
  const std::string master = record.get("master");
  try {
    if (!record.has("released") && !silent_.contains(master)) return catch_up(record);
  } catch (const Error& error) {
    // A refusal may be of this one application, as when its namespace is gone.
    if (dynamic_cast<const InputError*>(&error) == nullptr) silent_.insert(master);
    if (record.get("trouble").empty()) {
      record.put("trouble", error.what());
      append(record.path("notices"),
             fmt::format("notice: no news of {}: {}\n", record.id(), error.what()));
    }
  }
  return record.has("ended") ? ApplicationState::lost : ApplicationState::unknown;
}

// The status comes last, since whoever waits takes it to mean that the logs are whole.
ApplicationState RemoteSite::catch_up(const ApplicationRecord& record) {
  const Turn turn(record);
  if (!record.has("ended")) {
    const Sighting seen = look(record);
    if (record.has("trouble")) record.put("trouble", "");
    if (!seen.waiting_for.empty() && seen.waiting_for != record.get("waiting-for")) {
      record.put("waiting-for", seen.waiting_for);
      append(record.path("notices"), fmt::format("notice: {}\n", seen.waiting_for));
    }
    if (seen.state != ApplicationState::lost) return seen.state;
    copy_new_lines(record);
    if (!seen.last_words.empty()) {
      append(record.path("stderr"), fmt::format("hibana: {}\n", seen.last_words));
    }
    record.put("ended", "");
    if (seen.exit_status) record.put("status", fmt::format("{}\n", *seen.exit_status));
  }
  if (!record.has("released")) release(record);
  record.put("released", "");
  return ApplicationState::lost;
}

void RemoteSite::stop(const ApplicationRecord& record) {
  constexpr double patience_seconds = 120;
  copy_logs(record);  // They may go with the driver.
  ask_to_stop(record);
  // While the driver goes, a request for its logs may break off.
  for (const Stopwatch waited; state_of(record) != ApplicationState::lost; silent_.clear()) {
    if (waited.seconds() > patience_seconds) {
      throw JobError(record.id() + " was told to stop, and is still there");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

bool RemoteSite::copy_logs(const ApplicationRecord& record) {
  silent_.clear();
  try {
    const Turn turn(record);
    if (!record.has("ended")) copy_new_lines(record);
  } catch (const Error&) {
    // The record keeps what it has, and the state says that the cluster is silent.
  }
  return true;
}

void RemoteSite::copy_new_lines(const ApplicationRecord& record) {
  for (const Log log : {Log::errors, Log::output}) {
    const std::string path = record.path(log == Log::output ? "stdout" : "stderr");
    while (true) {
      const std::string more = read_log(record, log, std::filesystem::file_size(path));
      if (more.empty()) break;
      append(path, more);
    }
  }
}

}  // namespace hibana::detail
