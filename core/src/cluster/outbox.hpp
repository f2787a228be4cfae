#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stop_token>

#include "rpc/connection.hpp"

namespace hibana::detail {

/// Messages for one executor. Sending to a frozen one blocks, so a thread of its own does that.
class Outbox {
 public:
  void push(Chunks message);
  /// Sends the messages in order, until it is stopped or the other side is gone.
  void drain_into(Connection& connection, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any pushed_;
  std::deque<Chunks> messages_;
};

}  // namespace hibana::detail
