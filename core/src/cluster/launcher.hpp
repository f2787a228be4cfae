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
};

/// Runs this same program again, on this machine.
std::unique_ptr<Launcher> make_process_launcher();

}  // namespace hibana::detail
