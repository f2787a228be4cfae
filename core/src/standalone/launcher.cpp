#include "standalone/launcher.hpp"

#include <algorithm>
#include <random>
#include <ranges>

#include "cluster/rest.hpp"
#include "hibana/errors.hpp"
#include "hibana/resource_manager.hpp"
#include "standalone/lease.hpp"
#include "standalone/request.hpp"
#include "standalone/survey.hpp"

namespace hibana::detail::standalone {
namespace {

class SlotLauncher final : public Launcher {
 public:
  SlotLauncher(const Masters& masters, const Settings& settings, const Master& master,
               FunctionRef<void(std::string)> notify)
      : access_(masters.access),
        each_{master.cores, master.memory},
        notify_(notify),
        request_(masters, claim_for_executors(survey(masters), settings, master)) {
    access_.patience = std::max(settings.heartbeat_timeout, access_.patience);
    while (last_slot_ < master.processes) add_seat();
    wait_for_turn();
    request_.change([](Claim& claim) { claim.started = true; });
  }

  // The wait is for the executors' last output, and so that whatever runs next finds their room.
  ~SlotLauncher() override {
    constexpr double grace_seconds = 3;
    while (!seats_.empty()) vacate(seats_.begin()->first);
    for (const Stopwatch waited; !leaving_.empty() && waited.seconds() < grace_seconds;) {
      rest({}, 0.001);
      forget_those_gone();
    }
  }

  void start(const Ticket& ticket) override {
    const auto spare = std::ranges::find_if(seats_, [](auto& one) { return !one.second.ticket; });
    Seat& seat = spare != seats_.end() ? spare->second : add_seat();
    seat.ticket = ticket;
    if (seat.lease) seat.lease->run(ticket);
  }

  // The masters hear of it at the next `tidy`, together with any replacement, which so comes before
  // those that wait.
  void stop(ExecutorId executor) override { vacate(slot_of(executor)); }

  void tidy() override {
    forget_those_gone();
    advance();
  }

  std::optional<Loss> fate(ExecutorId executor) override {
    const auto& lease = seats_.at(slot_of(executor)).lease;
    return lease ? lease->fate() : std::nullopt;
  }

  bool queued(ExecutorId executor) override { return !seats_.at(slot_of(executor)).lease; }

 private:
  struct Seat {
    std::optional<Ticket> ticket;
    std::unique_ptr<Lease> lease;  // Once it has a place.
  };

  // A place may be on a worker that has just died, or that another master has filled.
  void wait_for_turn() {
    constexpr int most_failures = 5;
    int failures = 0;
    for (const Stopwatch waited;; QueueWatch::check()) {
      advance();
      const auto leases = seats_ | std::views::values | std::views::transform(&Seat::lease);
      const auto ended = std::ranges::find_if(leases, [](auto& one) { return one && one->fate(); });
      if (ended != leases.end()) {
        if ((*ended)->answer() != Lease::Answer::no_room && ++failures == most_failures) {
          throw JobError("no executor started: " + (*ended)->fate()->reason);
        }
        ask_again();
      } else if (std::ranges::all_of(leases, [](auto& one) {
                   return one && one->answer() == Lease::Answer::accepted;
                 })) {
        return;
      }
      rest({}, waited.seconds() < 1 ? 0.001 : 0.05);
    }
  }

  // Two that each got a part of the same room must not come back at the same moment.
  void ask_again() {
    for (const int slot : seats_ | std::views::keys | std::ranges::to<std::vector>()) {
      vacate(slot);
      add_seat();
    }
    std::random_device chance;
    rest({}, std::uniform_real_distribution(0.1, 1.0)(chance));
    forget_those_gone();
  }

  /// Brings the claim up to date with the seats, and the seats with the claim.
  void advance() {
    if (!std::ranges::equal(request_.claim().slots | std::views::keys, seats_ | std::views::keys)) {
      request_.change([&](Claim& claim) {
        std::erase_if(claim.slots, [&](const auto& one) { return !seats_.contains(one.first); });
        for (const auto& [slot, seat] : seats_) claim.slots.try_emplace(slot, each_);
      });
    }
    const Claim claim = request_.claim();
    for (auto& [slot, seat] : seats_) {
      const std::string& worker = claim.slots.at(slot).worker;
      if (seat.lease || worker.empty()) continue;
      seat.lease = std::make_unique<Lease>(worker, access_, Take{{claim.id, slot}, each_});
      if (seat.ticket) seat.lease->run(*seat.ticket);
    }
    if (const auto news = request_.news_of_wait()) notify_(*news);
  }

  Seat& add_seat() { return seats_[++last_slot_]; }

  void vacate(int slot) {
    if (auto& lease = seats_.at(slot).lease) {
      lease->stop();
      leaving_.push_back(std::move(lease));
    }
    seats_.erase(slot);
  }

  void forget_those_gone() {
    std::erase_if(leaving_, [](const auto& lease) { return lease->over(); });
  }

  int slot_of(ExecutorId executor) const {
    return std::ranges::find_if(seats_,
                                [&](const auto& one) {
                                  return one.second.ticket &&
                                         one.second.ticket->config.id == executor;
                                })
        ->first;
  }

  Access access_;
  Share each_;
  FunctionRef<void(std::string)> notify_;
  Request request_;
  std::map<int, Seat> seats_;  // By slot.
  int last_slot_ = 0;
  std::vector<std::unique_ptr<Lease>> leaving_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<SlotLauncher>(Masters(settings.master), settings, master, notify);
}

}  // namespace hibana::detail::standalone
