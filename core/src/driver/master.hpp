#pragma once

#include <cstdint>

#include "hibana/settings.hpp"

namespace hibana::detail {

inline constexpr int most_executors = 128;

/// What starts the executors.
enum class Manager : std::uint8_t { none, slurm };

/// What the settings ask of their master.
struct Master {
  Manager manager = Manager::none;
  int processes = 0;  ///< 0 for one executor inside the driver.
  int cores = 0;      ///< For each executor, as is `memory`.
  std::uint64_t memory = 0;
  int attempts = 1;  ///< For each task, unless a setting says otherwise.

  [[nodiscard]] bool spans_hosts() const { return manager != Manager::none; }
};

Master master_of(const Settings& settings);

}  // namespace hibana::detail
