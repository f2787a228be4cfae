#pragma once

// How a process comes to be an executor: the command that starts it, and the ticket that it is
// given. On the driver's machine the ticket comes down its standard input. Elsewhere it lies in a
// file that only the user can read. The end of that input dismisses the executor, except on a
// node that shares no files, where only a `Child`'s does.

#include <map>
#include <optional>
#include <string>

#include "cluster/process.hpp"
#include "executor/site.hpp"
#include "rpc/access.hpp"

namespace hibana::detail {

/// All that a new executor is told. It holds the secret, so it never goes in an argument list.
struct Ticket {
  ExecutorConfig config;  ///< With no spill folder, the executor takes its host's temporary one.
  std::string driver_address;
  Access access;
  double heartbeat_interval = 0;
  std::map<std::string, std::string> storage;  ///< From `storage_for_executors`.
  std::string driver_folder;  ///< A `DriverFolder`'s name, if executors are on other hosts.
};

/// The part of a ticket's bytes that other builds can read.
struct TicketHead {
  std::string build_id;
  std::string driver_address;
  Access access;
  std::string driver_folder;
};

/// The words of `set_executor_command`, or none if an executor is this same program. Throws
/// `JobError` if `main` does not check for the executor's role.
Words chosen_executor_command();

std::string bytes_of(const Ticket& ticket);
/// Throws `InputError` if the bytes are no ticket of a release that this one can work with.
TicketHead head_of_ticket(std::string_view bytes);
/// Writes it to a new file, which the executor removes, and names that in `environment`.
void leave_ticket(const Ticket& ticket, const std::string& path, Words& environment);

/// If a launcher started this process, its ticket.
std::optional<Ticket> ticket_of_this_process(int argc, char** argv);
/// In such a process, returns when the driver has gone or has let go of it.
void wait_for_dismissal();
/// Whether this process is a `Child`.
bool has_lifeline();

}  // namespace hibana::detail
