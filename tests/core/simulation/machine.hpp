#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "dice.hpp"
#include "executor/executor.hpp"

namespace hibana::simulation {

class Machine;
using Machines = std::map<detail::ExecutorId, Machine>;

/// A real executor with no threads and no sockets. Its work and its messages wait in queues, for
/// the schedule to take them in any order that a real cluster could.
class Machine final : detail::Transport {
 public:
  struct Running {
    std::unique_ptr<detail::Work> work;
    int stalled_until = 0;  ///< Times are in ticks.
  };
  struct Posted {
    detail::ExecutorId from = detail::nowhere;
    detail::Frame frame;
  };

  Machine(const detail::ExecutorConfig& config, Machines& all, Dice& dice);
  ~Machine() override { running.clear(); }  // Work must go before its executor.

  /// Drops a cache, as if for room. The driver is told in a later report, or not at all.
  void evict(detail::NodeId node, int partitions);
  /// Ends its process. What it sent last may never arrive.
  void die(std::optional<detail::Loss> notice);
  [[nodiscard]] bool holds(detail::NodeId node, int partition);
  [[nodiscard]] bool awake() const { return !dead && frozen_until <= now; }

  const detail::ExecutorId id;
  bool joined = false;
  bool dead = false;
  bool given_up = false;                       ///< By the driver. It may live on for a while.
  std::optional<detail::Loss> fate;            ///< What the driver has yet to hear of its death.
  std::optional<detail::TaskId> handing_over;  ///< Until the driver hears that it has ended.
  int frozen_until = 0;
  int queued_until = 0;
  int cut_off_until = 0;  ///< Its messages are held up, but not its heartbeats.
  /// Caches that may be dropped between two pages of a fetch, with their widths.
  std::map<detail::NodeId, int> evictable;
  /// When each of its tasks was cancelled, until the driver hears that it has stopped.
  std::map<detail::TaskId, int> cancelled_at;
  int now = 0;

  std::deque<detail::Order> orders;
  std::deque<detail::Report> reports;
  std::vector<Posted> frames;  ///< On their way here.
  std::vector<Running> running;
  std::unique_ptr<detail::Executor> executor;

 private:
  class Cores;

  Machine& reach(detail::ExecutorId other);
  void post(detail::ExecutorId to, const detail::Frame& frame) override;
  detail::PageReply fetch(detail::ExecutorId from, const detail::PageRequest& request) override;
  void replicate(detail::ExecutorId to, const detail::ReplicaPage& replica) override;
  void hand_over(detail::ExecutorId to, const detail::HandedPage& handed) override;

  Machines& all_;
  Dice& dice_;
  std::vector<detail::Holding> evicted_;
};

}  // namespace hibana::simulation
