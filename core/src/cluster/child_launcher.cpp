#include "cluster/child_launcher.hpp"

namespace hibana::detail {

void ChildLauncher::start(const Ticket& ticket) {
  const std::scoped_lock lock(mutex_);
  children_.emplace(ticket.config.id, launch(ticket));
}

void ChildLauncher::stop(ExecutorId executor) {
  const std::scoped_lock lock(mutex_);
  children_.at(executor)->kill();
  stopped_.push_back(executor);
  forget(executor);
}

void ChildLauncher::tidy() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(stopped_, [&](ExecutorId executor) {
    return children_.at(executor)->status() && children_.erase(executor) > 0;
  });
}

std::optional<Loss> ChildLauncher::fate(ExecutorId executor) {
  const std::scoped_lock lock(mutex_);
  return children_.at(executor)->status().transform([&](int status) { return loss_of(status); });
}

void ChildLauncher::end_all() {
  for (auto& [executor, child] : children_) child->dismiss();  // All exit side by side.
  children_.clear();
}

}  // namespace hibana::detail
