#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/launcher.hpp"
#include "executor/site.hpp"
#include "plan/messages.hpp"

namespace hibana::detail {

class DriverFolder;

/// What a cluster tells its driver, from any thread, but never from within a call on the cluster.
class ClusterObserver {
 public:
  virtual ~ClusterObserver() = default;
  virtual void joined(const event::ExecutorJoined& executor) = 0;
  virtual void reported(ExecutorId executor, Report report) = 0;
  virtual void lost(ExecutorId executor, const Loss& loss) = 0;
};

/// What has become of the executors since the driver last asked.
struct Pulse {
  std::vector<ExecutorId> heard;
  std::vector<std::pair<ExecutorId, Loss>> failed_to_start;
};

/// An application's executors, wherever they are. All have stopped when it is destroyed. The driver
/// makes one call at a time, and none waits for an executor.
class Cluster {
 public:
  virtual ~Cluster() = default;
  /// Returns the executor if it is there at once. Otherwise the observer hears of it.
  virtual std::optional<event::ExecutorJoined> start(ExecutorId executor) = 0;
  /// An order to an executor that has died is dropped; its loss is reported anyway.
  virtual void send(ExecutorId executor, const Order& order) = 0;
  virtual void stop(ExecutorId executor) = 0;
  virtual Pulse take_pulse() = 0;
};

/// One executor in this process: no sockets, and nothing is encoded.
std::unique_ptr<Cluster> make_in_process(const ExecutorConfig& config, ClusterObserver& observer);

/// Executors that `launcher` starts, and that call the driver at `host`. Each gets `ticket`, with
/// its own id and the driver's address. They are served `folder`, if there is one.
std::unique_ptr<Cluster> make_processes(std::unique_ptr<Launcher> launcher, Ticket ticket,
                                        const std::string& host, ClusterObserver& observer,
                                        DriverFolder* folder = nullptr);

}  // namespace hibana::detail
