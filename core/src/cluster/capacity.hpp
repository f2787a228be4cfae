#pragma once

// Whether hosts can hold what is asked of them. Each check throws an `InputError` with the figures.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hibana::detail {

inline constexpr std::uint64_t mebibyte = 1 << 20;

/// What a host has, or what one process takes of it.
struct Share {
  int cores = 0;
  std::uint64_t memory = 0;
};

struct Hosts {
  std::string name;  ///< For messages, such as `the Slurm partition main`.
  std::string cure;  ///< What else than asking for less the user can do.
  std::vector<Share> all;

  /// How many processes of this size they hold at once.
  [[nodiscard]] int room_for(Share each) const;
  /// `what` names the processes, such as `3 executors`.
  void require_room(int count, Share each, std::string_view what) const;
};

/// Refuses less than a process needs to start. `whose` is such as `an executor`.
void require_enough_to_start(std::uint64_t memory, std::string_view whose);

/// Such as `1 executor` or `3 executors`.
std::string counted(int count, std::string_view noun);

}  // namespace hibana::detail
