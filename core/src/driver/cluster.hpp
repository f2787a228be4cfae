#pragma once

#include <functional>
#include <memory>
#include <string>

#include "executor/site.hpp"
#include "plan/messages.hpp"

namespace hibana::detail {

/// What a cluster tells its driver, from any thread.
class ClusterObserver {
 public:
  virtual ~ClusterObserver() = default;
  virtual void joined(const event::ExecutorJoined& executor) = 0;
  virtual void reported(ExecutorId executor, Report report) = 0;
  virtual void lost(ExecutorId executor, const std::string& reason) = 0;
};

/// An application's executors, wherever they are. All have joined when the cluster is made, and all
/// have stopped when it is destroyed. The driver makes one call at a time.
class Cluster {
 public:
  virtual ~Cluster() = default;
  /// An order to an executor that has died is dropped; its loss is reported anyway.
  virtual void send(ExecutorId executor, const Order& order) = 0;
  virtual void stop(ExecutorId executor) = 0;
};

/// One executor in this process: no sockets, and nothing is encoded.
std::unique_ptr<Cluster> start_in_process(const ExecutorConfig& config, ClusterObserver& observer);

/// Executors that are child processes, each with `config` but for its id.
std::unique_ptr<Cluster> start_processes(int executors, const ExecutorConfig& config,
                                         ClusterObserver& observer);

}  // namespace hibana::detail
