#pragma once

#include <cstdint>
#include <string_view>

namespace hibana::detail {

/// What a master URL asks for.
struct Master {
  int processes = 0;  ///< 0 for one executor inside the driver.
  int cores = 0;      ///< For each executor, as is `memory`.
  std::uint64_t memory = 0;
  int attempts = 1;  ///< For each task, unless a setting says otherwise.
};

Master parse_master(std::string_view url);

}  // namespace hibana::detail
