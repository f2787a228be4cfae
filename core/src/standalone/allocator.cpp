#include "standalone/allocator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

namespace hibana::detail::standalone {

Reaction Allocator::offered(Peer peer, Offer offer) {
  Worker& worker = workers_[offer.worker];
  if (peer < worker.peer) return {};  // From a call that it has given up.
  if (worker.peer == 0) {
    reaction_.notices.push_back(fmt::format("the worker {} has joined, with {} and {} MB",
                                            offer.worker, counted(offer.total.cores, "core"),
                                            offer.total.memory / mebibyte));
  }
  worker = {peer, std::move(offer)};
  return settle();
}

Reaction Allocator::claimed(Peer peer, Claim claim) {
  Application& known = applications_[claim.id];
  if (peer < known.peer) return {};
  if (known.peer == 0 && claim.parent.empty()) {
    reaction_.notices.push_back(fmt::format("{} has come: {}", claim.id, claim.name));
  }
  if (std::exchange(known.peer, peer) != peer) known.told.reset();
  for (auto& [number, slot] : claim.slots) {  // A verdict may be on its way.
    const auto before = known.claim.slots.find(number);
    if (slot.worker.empty() && before != known.claim.slots.end()) slot = before->second;
  }
  last_rank_ = std::max(last_rank_, claim.rank);
  known.claim = std::move(claim);
  return settle();
}

Reaction Allocator::surveyed(Peer peer, std::int64_t now) {
  surveys_[peer] = now;
  return settle();
}

Reaction Allocator::standby_called() {
  listened_ = 0;
  return settle();
}

Reaction Allocator::hung_up(Peer peer) {
  surveys_.erase(peer);
  std::erase_if(workers_, [&](const auto& entry) {
    if (entry.second.peer != peer) return false;
    reaction_.notices.push_back(fmt::format("the worker {} has gone", entry.first));
    return true;
  });
  std::erase_if(applications_, [&](const auto& entry) {
    if (entry.second.peer != peer) return false;
    if (entry.second.claim.parent.empty()) reaction_.notices.push_back(entry.first + " has gone");
    return true;
  });
  return settle();
}

Reaction Allocator::superior_changed(const std::string& address, bool alive) {
  if (!alive) {
    superiors_.erase(address);
  } else if (superiors_.insert(address).second) {
    reaction_.notices.push_back("standing by for " + address);
  }
  return settle();
}

Reaction Allocator::clock_ticked(double seconds_passed) {
  if (listened_ >= listening_seconds) return {};
  listened_ += seconds_passed;
  return settle();
}

Reaction Allocator::settle() {
  const bool leads = superiors_.empty() && listened_ >= listening_seconds;
  if (!std::exchange(leading_, leads) && leads) reaction_.notices.emplace_back("leading");
  if (!leads) return std::exchange(reaction_, {});

  const std::set<std::string> parents = hand_over();
  Overview view = rooms();
  int ahead = 0;
  for (Application* application : queue()) {
    Claim& claim = application->claim;
    Verdict verdict{.wait = serve(claim, view, ahead), .handed_over = parents.contains(claim.id)};
    for (const auto& [number, slot] : claim.slots) {
      if (!slot.worker.empty()) verdict.places[number] = slot.worker;
    }
    if (std::exchange(application->told, verdict) != verdict) {
      reaction_.messages.emplace_back(application->peer, verdict);
    }
    if (!surveys_.empty()) view.claims.push_back(claim);
  }
  for (const auto& [peer, now] : std::exchange(surveys_, {})) {
    view.rank = last_rank_ = std::max(now, last_rank_ + 1);
    reaction_.messages.emplace_back(peer, view);
  }
  return std::exchange(reaction_, {});
}

std::vector<Allocator::Application*> Allocator::queue() {
  std::vector<Application*> all;
  for (Application& application : applications_ | std::views::values) all.push_back(&application);
  std::ranges::sort(
      all, {}, [](const Application* one) { return std::tie(one->claim.rank, one->claim.id); });
  return all;
}

// A slot counts from when it is given until both its application and its worker have let go of it.
Overview Allocator::rooms() const {
  Overview view;
  for (const auto& [name, worker] : workers_) {
    view.total[name] = view.free[name] = worker.offer.total;
    for (const auto& [slot, share] : worker.offer.taken) deduct(view.free, name, share);
  }
  for (const auto& [id, application] : applications_) {
    for (const auto& [number, slot] : application.claim.slots) {
      const auto worker = workers_.find(slot.worker);
      if (worker != workers_.end() && !worker->second.offer.taken.contains({id, number})) {
        deduct(view.free, slot.worker, slot.share);
      }
    }
  }
  return view;
}

/// Frees the room that was kept for the executors of drivers that now ask for it themselves.
std::set<std::string> Allocator::hand_over() {
  std::set<std::string> parents;
  for (const Application& child : applications_ | std::views::values) {
    const auto parent = applications_.find(child.claim.parent);
    if (parent == applications_.end()) continue;
    auto& slots = parent->second.claim.slots;
    slots.erase(slots.upper_bound(driver_slot), slots.end());
    parents.insert(parent->first);
  }
  return parents;
}

/// Returns why it must wait, if it must. `ahead` counts those that hold up all behind them.
std::string Allocator::serve(Claim& claim, Overview& view, int& ahead) const {
  constexpr const char* busy = "the workers have too little free";
  if (fits(claim, {})) return {};
  if (claim.started) return place(claim, view.free) ? "" : busy;

  // A driver on a worker holds room while it waits, so it must never wait for one that waits too.
  const bool holds_room = !claim.parent.empty();
  Rooms at_best = view.total;
  for (const Application& other : applications_ | std::views::values) {
    const auto driver = other.claim.slots.find(driver_slot);
    if (holds_room && driver != other.claim.slots.end()) {
      deduct(at_best, driver->second.worker, driver->second.share);
    }
  }
  if (!fits(claim, at_best)) return holds_room ? busy : "workers that it needs have gone";

  if (ahead > 0 && !holds_room)
    return "it is behind " + counted(ahead++, "other") + " in the queue";
  if (fits(claim, view.free) && place(claim, view.free)) return {};
  ++ahead;
  return busy;
}

}  // namespace hibana::detail::standalone
