// Drivers on this machine. A handle names the host, the process and the time at which that started,
// so that no other process is ever taken for it.

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

#include "cluster/descriptor.hpp"
#include "hibana/stopwatch.hpp"
#include "rpc/address.hpp"
#include "submit/driver_site.hpp"

namespace hibana::detail {
namespace {

/// In the kernel's ticks. Empty if the process has ended.
std::string start_time_of(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status, '\0');
  std::istringstream after_name(status.substr(status.rfind(')') + 1));
  const Words fields(std::istream_iterator<std::string>{after_name}, {});
  constexpr std::size_t start_time = 19;
  return fields.size() > start_time && fields.front() != "Z" ? fields[start_time] : "";
}

struct Handle {
  explicit Handle(const ApplicationRecord& record) {
    std::istringstream(record.get("handle")) >> host >> process >> start_time;
  }

  [[nodiscard]] bool alive() const {
    return !start_time.empty() && start_time_of(process) == start_time;
  }

  std::string host;
  pid_t process = 0;
  std::string start_time;
};

Descriptor open_log(const std::string& path) {
  return {open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path};
}

class LocalSite final : public DriverSite {
  std::string start(const ApplicationRecord& record, const Terms& /*terms*/,
                    const Execution& driver) override {
    const Descriptor output = open_log(record.path("stdout"));
    const Descriptor errors = open_log(record.path("stderr"));
    Words words{"/bin/sh", record.path("run"), record.path()};
    words.append_range(driver.words);
    return local_handle_of(spawn({.words = words,
                                  .environment = driver.environment,
                                  .output = output.get(),
                                  .errors = errors.get(),
                                  .detached = true}));
  }

  ApplicationState state_of(const ApplicationRecord& record) override {
    const Handle handle(record);
    if (handle.host != this_host()) return ApplicationState::unknown;
    return handle.alive() ? ApplicationState::running : ApplicationState::lost;
  }

  // The script leads a group with its driver. A `submit` that waits passes the signal on.
  void stop(const ApplicationRecord& record) override {
    constexpr double grace_seconds = 10;
    const Handle handle(record);
    if (handle.host != this_host()) {
      throw InputError(
          fmt::format("{} was started on {}; kill it there", record.id(), handle.host));
    }
    const pid_t target = record.has("run") ? -handle.process : handle.process;
    for (const int signal : {SIGTERM, SIGKILL}) {
      if (handle.alive()) kill(target, signal);
      for (const Stopwatch waited; handle.alive() && waited.seconds() < grace_seconds;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    }
  }
};

}  // namespace

std::unique_ptr<DriverSite> make_local_site() { return std::make_unique<LocalSite>(); }

std::string local_handle_of(pid_t process) {
  return fmt::format("{} {} {}", this_host(), process, start_time_of(process));
}

}  // namespace hibana::detail
