#include "standalone/line.hpp"

#include <utility>

#include "cluster/rest.hpp"

namespace hibana::detail::standalone {

Line::Line(std::string address, Access access, const Message& first, Redial redial,
           Listener listener)
    : address_(std::move(address)),
      access_(std::move(access)),
      redial_(redial),
      listener_(std::move(listener)),
      opening_(to_wire(first)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Line::say(const Message& message) {
  const std::scoped_lock lock(mutex_);
  if (redial_ == Redial::always) opening_ = to_wire(message);
  outbox_->push(to_wire(message));
}

void Line::run(const std::stop_token& stop) {
  do {
    const std::string cause = converse(stop);
    if (!stop.stop_requested()) listener_.ended(cause);
  } while (redial_ == Redial::always && rest(stop, 0.5));
  over_ = true;
}

std::string Line::converse(const std::stop_token& stop) try {
  std::unique_lock lock(mutex_);
  if (redial_ == Redial::always) outbox_ = std::make_unique<Outbox>();
  Chunks opening = opening_;
  lock.unlock();

  const auto caller = connect(address_, access_, Call::cluster);
  const std::stop_callback cancel(stop, [&] { caller->cancel(); });
  if (caller->send(std::move(opening))) {
    const std::jthread sender(
        [&](const std::stop_token& done) { outbox_->drain_into(*caller, done); });
    while (auto message = receive(*caller)) listener_.heard(std::move(*message));
  }
  return caller->cause_of_end();
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace hibana::detail::standalone
