#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <string>
#include <thread>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {

/// Calls `request` with each number below `count`, several at a time, for work that mostly waits
/// on a store. It stops at a failure, and throws what a plain loop would have.
inline void in_parallel(std::size_t count, FunctionRef<void(std::size_t)> request) {
  constexpr std::size_t most_at_once = 16;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t own = next++; own < count; own = next++) {
      try {
        request(own);
      } catch (...) {
        failures[own] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(count, most_at_once)) others.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

/// Calls `request` with the position of each path: in parallel if any is remote, and else in turn.
inline void for_each_path(const std::vector<std::string>& paths,
                          FunctionRef<void(std::size_t)> request) {
  if (std::ranges::any_of(paths, is_remote)) return in_parallel(paths.size(), request);
  for (std::size_t path = 0; path < paths.size(); ++path) request(path);
}

}  // namespace hibana::detail
