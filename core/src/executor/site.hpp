#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "executor/block_store.hpp"

namespace hibana::detail {

struct ExecutorConfig {
  ExecutorId id = 0;
  int cores = 1;
  std::uint64_t memory = 0;
  bool may_poll = false;          ///< False where threads outnumber the machine's cores.
  std::string checkpoint_folder;  ///< Empty where no checkpoint could outlive this executor.
  double checkpoint_interval = 0;

  [[nodiscard]] std::chrono::microseconds poll(int microseconds) const {
    return std::chrono::microseconds(may_poll ? microseconds : 0);
  }
};

/// How an executor reaches the others. Both calls throw `Unreachable`.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void post(ExecutorId executor, const Frame& frame) = 0;
  virtual std::vector<Parcel> fetch(ExecutorId executor, const std::vector<BlockId>& ids) = 0;
};

/// What an executor's tasks share.
struct Site {
  ExecutorConfig config;
  Transport* transport = nullptr;  ///< Null where there is no other executor.
  std::function<void(Report)> report;
  BlockStore blocks;
};

}  // namespace hibana::detail
