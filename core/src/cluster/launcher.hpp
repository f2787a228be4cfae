#pragma once

#include <memory>
#include <optional>

#include "cluster/ticket.hpp"

namespace hibana::detail {

/// Starts and stops executors, and nothing more. Destroying it stops them all.
class Launcher {
 public:
  virtual ~Launcher() = default;
  virtual void start(const Ticket& ticket) = 0;
  /// Ends it even if it is frozen, without waiting. Nothing more may be asked about it.
  virtual void stop(ExecutorId executor) = 0;
  /// Lets go of the stopped executors that have ended.
  virtual void tidy() = 0;
  /// How the executor ended, if it has.
  virtual std::optional<Loss> fate(ExecutorId executor) = 0;
  /// Whether it waits for its turn, and so is not yet expected to join.
  virtual bool queued(ExecutorId /*executor*/) { return false; }
  /// How long after an executor's death `fate` may still not know of it.
  [[nodiscard]] virtual double seconds_to_learn_fate() const { return 2; }
};

/// Runs this same program again, on this machine.
std::unique_ptr<Launcher> make_process_launcher();

}  // namespace hibana::detail
