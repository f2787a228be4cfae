#pragma once

#include "cluster/process.hpp"

namespace hibana::detail {

/// Runs a command in this process's place: with its streams and its terminal, with the SIGINT,
/// SIGTERM and SIGHUP that are sent to it, and only for as long as it lives. Returns the exit
/// status. The program must be a path, and one thread may call this at a time.
int run_attached(const Execution& command);

}  // namespace hibana::detail
