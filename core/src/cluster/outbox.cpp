#include "cluster/outbox.hpp"

#include <utility>

namespace hibana::detail {

void Outbox::push(Chunks message) {
  {
    const std::scoped_lock lock(mutex_);
    messages_.push_back(std::move(message));
  }
  pushed_.notify_one();
}

void Outbox::drain_into(Connection& connection, const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!pushed_.wait(lock, stop, [&] { return !messages_.empty(); })) return;
    Chunks message = std::move(messages_.front());
    messages_.pop_front();
    lock.unlock();
    if (!connection.send(std::move(message))) return;
  }
}

}  // namespace hibana::detail
