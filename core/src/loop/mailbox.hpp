#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "executor/counter.hpp"
#include "plan/messages.hpp"

namespace hibana::detail {

/// One epoch's frames on one executor, from its own partitions and all others. A round is over when
/// every partition's frame is in, so the mailbox is the loop's only barrier.
///
/// Two slots for each sender are enough: it cannot end round r + 2 before all have ended round
/// r + 1, which each did after reading round r. So `put` never waits, and receivers always drain.
class Mailbox {
 public:
  explicit Mailbox(int partitions);

  /// One sender's frames come one at a time, in any order. A repeated one is dropped.
  void put(Frame frame);
  /// Whether `collect` would return at once.
  [[nodiscard]] bool ready(std::int64_t round) const;
  /// Waits for a round's frames, by sender. Returns none once the mailbox is closed.
  std::span<Frame> collect(std::int64_t round, std::chrono::microseconds poll);
  void close();

 private:
  [[nodiscard]] std::uint32_t arrivals_to_end(std::int64_t round) const;

  std::array<std::vector<Frame>, 2> frames_;
  std::array<Counter, 2> arrivals_;
  std::atomic<bool> closed_ = false;
};

/// Hands frames to the mailbox of their epoch. A frame may come before its loop starts here; one
/// that comes after its loop has ended is stale and is dropped.
class PostOffice {
 public:
  /// Null if the epoch is over.
  std::shared_ptr<Mailbox> open(int epoch, int partitions);
  void accept(Frame frame);
  /// Ends this epoch and all earlier ones.
  void close(int epoch);

 private:
  std::mutex mutex_;
  std::map<int, std::shared_ptr<Mailbox>> mailboxes_;
  int closed_up_to_ = 0;
};

}  // namespace hibana::detail
