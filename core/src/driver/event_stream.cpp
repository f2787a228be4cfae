#include "driver/event_stream.hpp"

#include <utility>

namespace hibana::detail {

std::shared_ptr<void> EventStream::subscribe(Listener listener) {
  const auto cancel = [audience = audience_](Listener* cancelled) {
    const std::unique_ptr<Listener> owned(cancelled);
    const std::scoped_lock lock(audience->mutex);
    std::erase(audience->listeners, cancelled);
  };
  std::shared_ptr<Listener> token(new Listener(std::move(listener)), cancel);
  const std::scoped_lock lock(audience_->mutex);
  audience_->listeners.push_back(token.get());
  return token;
}

void EventStream::publish(EventBody body) {
  const std::scoped_lock lock(audience_->mutex);
  const Event event{.seconds = age_.seconds(), .body = std::move(body)};
  for (const Listener* listener : audience_->listeners) (*listener)(event);
}

}  // namespace hibana::detail
