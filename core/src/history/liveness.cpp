#include "history/liveness.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "submit/driver_site.hpp"

namespace hibana::detail {
namespace {

/// This boot of the kernel, and the namespace of process numbers. Empty if they are not known.
std::string this_machine() {
  std::string boot;
  std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), boot);
  struct stat numbering{};
  if (boot.empty() || stat("/proc/self/ns/pid", &numbering) != 0) return {};
  return fmt::format("{}/{}", boot, numbering.st_ino);
}

/// Empty if the process has ended.
std::string birth_of(int process) {
  const std::string handle = local_handle_of(process);
  return handle.substr(handle.rfind(' ') + 1);
}

}  // namespace

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

LogHead head_of_this_process() {
  return {.version = log_version,
          .time = seconds_since_1970(),
          .machine = this_machine(),
          .process = getpid(),
          .birth = birth_of(getpid())};
}

bool driver_lives(const LogHead& head, double seconds) {
  if (!head.birth.empty() && !head.machine.empty() && head.machine == this_machine()) {
    return birth_of(head.process) == head.birth;
  }
  return seconds_since_1970() - (head.time + seconds) < 8 * longest_silence;
}

}  // namespace hibana::detail
