#pragma once

#include <cstdint>

#include "hibana/settings.hpp"

namespace hibana::detail {

inline constexpr int most_executors = 128;

class ResourceManager;

/// What the settings ask of their master.
struct Master {
  const ResourceManager* manager = nullptr;  ///< Null if all runs on this machine.
  int processes = 0;                         ///< 0 for one executor inside the driver.
  int cores = 0;                             ///< For each executor, as is `memory`.
  std::uint64_t memory = 0;
  int attempts = 1;  ///< For each task, unless a setting says otherwise.

  [[nodiscard]] bool spans_hosts() const { return manager != nullptr; }
};

Master master_of(const Settings& settings);

}  // namespace hibana::detail
