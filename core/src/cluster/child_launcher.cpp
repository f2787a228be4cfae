#include "cluster/child_launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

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

Loss ChildLauncher::loss_by_signal(int signal) {
  return {fmt::format("its process was ended by signal {} ({})", signal, strsignal(signal)),
          !std::ranges::contains(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP}, signal)};
}

}  // namespace hibana::detail
