// What has become of the applications that were submitted.

#include "submit/applications.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <map>
#include <thread>
#include <utility>

#include "cluster/manager.hpp"
#include "hibana/errors.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/stopwatch.hpp"
#include "io/disk.hpp"

namespace hibana {
namespace detail {
namespace {

using enum ApplicationState;

bool has_ended(ApplicationState state) {
  return state != queued && state != running && state != unknown;
}

std::optional<int> exit_status_in(const ApplicationRecord& record) {
  const std::string line = record.get("status");
  return line.ends_with('\n') ? std::optional(std::atoi(line.c_str())) : std::nullopt;
}

ApplicationStatus status_now(const ApplicationRecord& record) {
  return status_of(record, *make_site(record.get("site")));
}

class Logs {
 public:
  explicit Logs(const ApplicationRecord& record) : record_(record) {}

  void show_more(ApplicationWatcher& watcher) {
    read("notices", notices_, [&](std::string_view bytes) { watcher.errors(bytes); });
    read("stderr", errors_, [&](std::string_view bytes) { watcher.errors(bytes); });
    read("stdout", output_, [&](std::string_view bytes) { watcher.output(bytes); });
  }

 private:
  // NFS shows another host's writes only to those who open the file again.
  void read(const char* name, std::streamoff& offset, FunctionRef<void(std::string_view)> show) {
    std::ifstream file(record_.path(name));
    file.seekg(offset);
    std::string buffer(1 << 16, '\0');
    while (const auto size = file.read(buffer.data(), std::ssize(buffer)).gcount()) {
      show({buffer.data(), static_cast<std::size_t>(size)});
      offset += size;
    }
  }

  const ApplicationRecord& record_;
  std::streamoff notices_ = 0;
  std::streamoff output_ = 0;
  std::streamoff errors_ = 0;
};

}  // namespace

std::unique_ptr<DriverSite> make_site(const std::string& name) {
  return name == "local" ? make_local_site() : manager_named(name).make_site();
}

ApplicationStatus status_of(const ApplicationRecord& record, DriverSite& site) {
  ApplicationStatus status{.id = record.id(),
                           .name = record.get("name"),
                           .master = record.get("master"),
                           .deploy_mode = record.get("deploy-mode"),
                           .submitted = record.get("submitted"),
                           .job = record.get("site") == "local" ? "" : record.get("handle")};
  // A site that copied the end into the record may have more to clear away.
  if (!exit_status_in(record) || record.has("ended")) status.state = site.state_of(record);
  status.exit_status = exit_status_in(record);  // Again, since it may have just ended.
  if (status.exit_status) status.state = status.exit_status == 0 ? finished : failed;
  if (has_ended(status.state) && record.has("killed")) status.state = killed;
  return status;
}

// Files are cheap to look at. A resource manager serves everyone, and is asked ever more seldom. A
// driver must be gone twice over, since one that is being stopped has its last words to write.
ApplicationStatus follow(const ApplicationRecord& record, ApplicationWatcher& watcher) {
  Logs logs(record);
  const auto site = make_site(record.get("site"));
  const bool copied = site->copy_logs(record);
  const double longest_pause = copied ? 2 : 30;
  double pause = copied ? 0.25 : 1;
  int times_gone = 0;
  for (Stopwatch waited; times_gone < 2 && !exit_status_in(record);) {
    logs.show_more(watcher);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (waited.seconds() < pause) continue;
    site->copy_logs(record);
    const ApplicationState state = (copied ? status_of(record, *site) : status_now(record)).state;
    times_gone = has_ended(state) ? times_gone + 1 : 0;
    pause = times_gone > 0 ? 1 : std::min(pause * 1.5, longest_pause);
    waited = {};
  }
  logs.show_more(watcher);
  return copied ? status_of(record, *site) : status_now(record);
}

void remove_staging(const ApplicationRecord& record) {
  if (const std::string staging = record.get("staging"); !staging.empty()) remove_tree(staging);
}

}  // namespace detail

using detail::ApplicationRecord;

std::string_view name_of(ApplicationState state) {
  constexpr std::array names{"queued", "running", "finished", "failed",
                             "killed", "lost",    "unknown"};
  return names.at(std::to_underlying(state));
}

std::vector<ApplicationStatus> list_applications() {
  std::map<std::string, std::unique_ptr<detail::DriverSite>> sites;  // Each is asked once.
  std::vector<ApplicationStatus> all;
  for (const ApplicationRecord& record : ApplicationRecord::all()) {
    const std::string name = record.get("site");
    if (!sites.contains(name)) sites[name] = detail::make_site(name);
    all.push_back(status_of(record, *sites[name]));
  }
  return all;
}

void show_logs(const std::string& id, bool follow, ApplicationWatcher& watcher) {
  const ApplicationRecord record = ApplicationRecord::open(id);
  if (!record.has("stdout")) {
    throw InputError(
        fmt::format("{} has no logs, since it wrote to the output of its submit; "
                    "--deploy-mode cluster and --no-wait keep them",
                    id));
  }
  if (follow) {
    detail::follow(record, watcher);
  } else {
    // The logs of an application that has ended may be found only once that is known.
    if (detail::make_site(record.get("site"))->copy_logs(record)) detail::status_now(record);
    detail::Logs(record).show_more(watcher);
  }
}

ApplicationStatus kill_application(const std::string& id) {
  const ApplicationRecord record = ApplicationRecord::open(id);
  const ApplicationState state = detail::status_now(record).state;
  if (state == ApplicationState::lost) detail::make_site(record.get("site"))->stop_if_found(record);
  if (!detail::has_ended(state)) {
    record.put("killed", "");
    try {
      detail::make_site(record.get("site"))->stop(record);
    } catch (const Error&) {
      detail::remove_tree(record.path("killed"));
      throw;
    }
  }
  detail::remove_staging(record);
  return detail::status_now(record);
}

}  // namespace hibana
