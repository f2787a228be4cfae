#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "cluster/process.hpp"
#include "standalone/masters.hpp"
#include "standalone/placement.hpp"

namespace hibana::detail::standalone {

/// A worker's cores and memory. It has the last word on them, whatever any master has promised.
class Room {
 public:
  /// The slot is taken for as long as this lives.
  using Hold = std::shared_ptr<void>;

  /// `changed` is called in order, under the room's lock. Until this, there is no room.
  void open(std::string worker, Share total, std::function<void(const Offer&)> changed) {
    const std::scoped_lock lock(mutex_);
    offer_ = {.worker = std::move(worker), .total = total};
    changed_ = std::move(changed);
    changed_(offer_);
  }

  /// Null if too little is left.
  Hold take(const SlotId& slot, Share share) {
    const std::scoped_lock lock(mutex_);
    Rooms left{{offer_.worker, offer_.total}};
    for (const auto& [other, taken] : offer_.taken) deduct(left, offer_.worker, taken);
    if (!holds(left[offer_.worker], share) || !offer_.taken.emplace(slot, share).second) return {};
    changed_(offer_);
    return {this, [slot](Room* room) { room->give_back(slot); }};
  }

 private:
  void give_back(const SlotId& slot) {
    const std::scoped_lock lock(mutex_);
    offer_.taken.erase(slot);
    changed_(offer_);
  }

  std::mutex mutex_;
  Offer offer_;
  std::function<void(const Offer&)> changed_;
};

/// What a worker's executors and drivers share.
struct Premises {
  Masters masters;
  std::string command;
  std::string host;
  std::string folder;
  Room room;
};

}  // namespace hibana::detail::standalone
