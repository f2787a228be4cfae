#pragma once

// What a driver has made on a cluster must go even if the driver is killed, and to remove it takes
// more than a shell. So a shell waits for the driver's end, and then runs the program once more.

#include <optional>
#include <string>

#include "cluster/manager.hpp"

namespace hibana::detail {

/// If this process ends before this object does, another calls `manager.sweep(remains)`. That text
/// goes in no argument or variable. A program that cannot be an executor gets no sweeper.
class RemoteSweeper {
 public:
  RemoteSweeper(const ResourceManager& manager, const std::string& remains);
  RemoteSweeper(const RemoteSweeper&) = delete;
  RemoteSweeper& operator=(const RemoteSweeper&) = delete;
  ~RemoteSweeper();

 private:
  std::optional<Child> shell_;
};

/// In that other process, it sweeps and exits.
void sweep_if_asked();

}  // namespace hibana::detail
