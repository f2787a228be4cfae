#pragma once

// A cluster of Hibana's own, for machines that have no resource manager. Its URL is
// `hibana://HOST[:PORT]`, with any standby masters after commas. Whoever takes part needs the
// cluster's secret: the file that `HIBANA_SECRET_FILE` names, or else `hibana/cluster-secret` in
// `XDG_STATE_HOME`.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/applications.hpp"

namespace hibana {

inline constexpr std::string_view standalone_scheme = "hibana://";
inline constexpr int standalone_port = 7077;

struct MasterOptions {
  std::string host;            ///< An IP address to listen on; with a name or none, all.
  int port = standalone_port;  ///< 0 is any free one.
  /// The URL of other masters. This one leads only while none of them answers.
  std::string standby_for;
};

struct WorkerOptions {
  std::string masters;       ///< The cluster's URL.
  std::string command;       ///< The path of the `hibana` command.
  std::string host;          ///< Where drivers reach it; empty is its address towards the master.
  int cores = 0;             ///< 0 is all of the machine's.
  std::uint64_t memory = 0;  ///< In bytes; 0 is three quarters of the machine's.
  std::string folder;        ///< Where it makes its own; empty is the temporary folder.
};

/// Each serves until the process ends, and tells `watcher` what happens, from any thread. They
/// return only by throwing. A master that is no standby makes the secret if there is none.
[[noreturn]] void run_master(const MasterOptions& options, ApplicationWatcher& watcher);
[[noreturn]] void run_worker(const WorkerOptions& options, ApplicationWatcher& watcher);

/// This user's applications on that cluster that have ended, and then everyone's that run or wait,
/// in the order of the queue. Those that this user has not submitted have no `id`.
std::vector<ApplicationStatus> list_standalone_applications(const std::string& url);

}  // namespace hibana
