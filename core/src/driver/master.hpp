#pragma once

#include <cstdint>

#include "hibana/settings.hpp"

namespace hibana::detail {

/// What the settings ask of their master.
struct Master {
  int processes = 0;  ///< 0 for one executor inside the driver.
  int cores = 0;      ///< For each executor, as is `memory`.
  std::uint64_t memory = 0;
  int attempts = 1;  ///< For each task, unless a setting says otherwise.
};

Master master_of(const Settings& settings);

}  // namespace hibana::detail
