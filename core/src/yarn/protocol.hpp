#pragma once

// What passes between a driver and its application master, which is the Java program in yarn/.
//
// An invitation tells the master how to call the driver's `LineServer`. In client mode it is among
// the application's credentials. In cluster mode the driver leaves it as NAME.invitation in the
// folder HIBANA_YARN_MASTER, where the file `staging` holds the staging folder's URL. Then:
//
//     to the master                             to the driver
//     executors MB CORES URL SIZE TIMESTAMP     placed EXECUTOR WHERE...
//     start EXECUTOR TICKET                     ended EXECUTOR STATUS DIAGNOSTICS...
//     stop EXECUTOR
//     end SUCCEEDED|FAILED
//
// The URL is of the executors' bundle. It and the ticket are in Base64.
//
// The staging folder has all that nodes fetch in `programs`. In cluster mode the master adds the
// driver's `stdout`, `stderr` and at last `status`, and ends the driver if it finds a file `stop`.

#include <cstdint>
#include <string>
#include <string_view>

#include "cluster/capacity.hpp"
#include "cluster/ticket.hpp"
#include "plan/failure.hpp"

namespace hibana::detail::yarn {

inline constexpr const char* master_variable = "HIBANA_YARN_MASTER";

/// A node fetches it only if it still has this size and time.
struct StagedFile {
  std::string url;
  std::uint64_t size = 0;
  std::uint64_t timestamp = 0;
};

/// Rounded up.
std::uint64_t megabytes_of(Share share);

std::string invitation_to(const std::string& host, int port, const Access& access);

std::string order_of_executors(Share each, const StagedFile& bundle);
std::string order_to_start(const Ticket& ticket);
std::string order_to_stop(ExecutorId executor);
std::string order_to_end(bool succeeded);

struct News {
  ExecutorId executor = 0;
  bool ended = false;
  int status = 0;    ///< A process's, or one of YARN's negative ones.
  std::string text;  ///< Where it was placed, or YARN's diagnostics.
};

News read_news(const std::string& line);
/// `place` is empty if the executor never had one.
Loss loss_of(const News& end, const std::string& place);

/// What matters of YARN's diagnostics, on one line.
std::string gist_of(std::string_view diagnostics);

}  // namespace hibana::detail::yarn
