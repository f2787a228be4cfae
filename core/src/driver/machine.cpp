#include "driver/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace hibana::detail {
namespace {

/// The folder of this process's control group, and those of its ancestors.
std::vector<std::filesystem::path> control_groups() {
  std::vector<std::filesystem::path> folders{"/sys/fs/cgroup"};
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    for (const auto& name : std::filesystem::path(line.substr(4)))
      folders.push_back(folders.back() / name);
  }
  return folders;
}

}  // namespace

int machine_cores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  for (const auto& group : control_groups()) {
    std::ifstream limit(group / "cpu.max");
    if (long quota = 0, period = 0; limit >> quota >> period) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  }
  return static_cast<int>(cores);
}

std::uint64_t machine_memory() {
  auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto& group : control_groups()) {
    std::ifstream limit(group / "memory.max");
    if (std::uint64_t bytes = 0; limit >> bytes) memory = std::min(memory, bytes);
  }
  return memory;
}

std::uint64_t result_limit_of(const Settings& settings) {
  return settings.result_limit > 0 ? settings.result_limit : machine_memory() / 3;
}

}  // namespace hibana::detail
