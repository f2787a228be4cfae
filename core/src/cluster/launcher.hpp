#pragma once

#include <memory>
#include <optional>
#include <string>

#include "executor/site.hpp"

namespace hibana::detail {

/// All that a new executor is told. It holds the secret, so it never goes in an argument list.
struct Ticket {
  ExecutorConfig config;
  std::string driver_address;
  std::string secret;
  double heartbeat_interval = 0;
};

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

/// If that launcher started this process, its ticket.
std::optional<Ticket> ticket_of_this_process(int argc, char** argv);
/// In such a process, returns when the driver has gone or has let go of it.
void wait_for_dismissal();

}  // namespace hibana::detail
