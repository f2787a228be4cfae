#include "driver/cancellations.hpp"

#include <utility>

#include "driver/driver.hpp"
#include "hibana/cancellation.hpp"
#include "hibana/context.hpp"

namespace hibana {

CancelScope::CancelScope(Context& context, std::stop_token token)
    : entry_(context.driver()->cancellations().tie_to_this_thread(std::move(token))) {}

void Context::cancel_all_jobs() { driver_->cancellations().cancel_all(); }

namespace detail {

std::stop_token Cancellations::of_all() const {
  const std::scoped_lock lock(mutex_);
  return all_.get_token();
}

void Cancellations::cancel_all() {
  const std::scoped_lock lock(mutex_);
  std::exchange(all_, {}).request_stop();
}

std::shared_ptr<void> Cancellations::tie_to_this_thread(std::stop_token token) {
  auto tie = std::make_shared<Tie>(std::this_thread::get_id(), std::move(token));
  const std::scoped_lock lock(mutex_);
  std::erase_if(ties_, [](const auto& other) { return other.expired(); });
  ties_.push_back(tie);
  return tie;
}

std::vector<std::stop_token> Cancellations::of_this_thread() const {
  std::vector<std::stop_token> tokens;
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : ties_) {
    const auto tie = entry.lock();
    if (tie && tie->thread == std::this_thread::get_id()) tokens.push_back(tie->token);
  }
  return tokens;
}

}  // namespace detail
}  // namespace hibana
