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
  /// Under dynamic allocation, the most executors that there may be. `processes` is then how many
  /// there are at first, or 1 if that is none.
  int ceiling = 0;

  [[nodiscard]] bool spans_hosts() const { return manager != nullptr; }
  /// With as many executors as it may ever have.
  [[nodiscard]] Master at_its_largest() const {
    Master largest = *this;
    if (ceiling > 0) largest.processes = ceiling;
    return largest;
  }
};

Master master_of(const Settings& settings);

}  // namespace hibana::detail
