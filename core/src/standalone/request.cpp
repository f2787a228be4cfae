#include "standalone/request.hpp"

#include <algorithm>
#include <utility>

namespace hibana::detail::standalone {

Request::Request(const Masters& masters, Claim claim) : claim_(std::move(claim)) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& address : masters.addresses) {
    Line::Listener listener{
        .heard = [this, address](const Message& message) { hear(address, message); },
        .ended =
            [this, address](const std::string& /*cause*/) {
              const std::scoped_lock held(mutex_);
              connected_.erase(address);
              if (connected_.empty()) wait_ = "no master answers";
            }};
    lines_.emplace_back(address, masters.access, claim_, Line::Redial::always, std::move(listener));
  }
}

Request::~Request() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  for (Line& line : lines_) line.hang_up();
}

Claim Request::claim() const {
  const std::scoped_lock lock(mutex_);
  return claim_;
}

void Request::change(FunctionRef<void(Claim&)> edit) {
  const std::scoped_lock lock(mutex_);
  edit(claim_);
  tell();
}

std::optional<std::string> Request::news_of_wait() {
  const std::scoped_lock lock(mutex_);
  const auto placed = [](const auto& entry) { return !entry.second.worker.empty(); };
  if (claim_.slots.empty() || std::ranges::any_of(claim_.slots, placed)) {
    since_placed_ = {};
    wait_told_.clear();
  }
  if (since_placed_.seconds() < 1 || wait_.empty() || wait_ == wait_told_) return std::nullopt;
  wait_told_ = wait_;
  return "waiting for room in the cluster: " + wait_;
}

void Request::hear(const std::string& address, const Message& message) {
  const std::scoped_lock lock(mutex_);
  connected_.insert(address);
  const auto* verdict = std::get_if<Verdict>(&message);
  if (verdict == nullptr || closing_) return;
  wait_ = verdict->wait;
  bool changed = std::erase_if(claim_.slots, [&](const auto& entry) {
                   return verdict->handed_over && entry.first != driver_slot;
                 }) > 0;
  for (auto& [number, slot] : claim_.slots) {
    if (!slot.worker.empty() || !verdict->places.contains(number)) continue;
    slot.worker = verdict->places.at(number);
    changed = true;
  }
  if (changed) tell();
}

void Request::tell() {
  for (Line& line : lines_) line.say(claim_);
}

}  // namespace hibana::detail::standalone
