#pragma once

#include <cstdint>
#include <string>
#include <thread>

#include "cluster/rest.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// Gives a file a new version every so many seconds, for as long as the result lives, and then
/// removes it. Work that ends before the first beat costs no request.
[[nodiscard]] inline std::jthread heartbeat_in(const std::string& path, double seconds) {
  return std::jthread([path, seconds](const std::stop_token& stop) {
    std::uint64_t beats = 0;
    while (rest(stop, seconds)) {
      try {
        write_whole_file(path, std::to_string(++beats));
      } catch (...) {  // NOLINT(bugprone-empty-catch): the next may arrive.
      }
    }
    if (beats > 0) try_to_remove(path);
  });
}

}  // namespace hibana::detail
