#include "standalone/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <ranges>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "hibana/resource_manager.hpp"
#include "hibana/stopwatch.hpp"
#include "standalone/line.hpp"
#include "standalone/placement.hpp"
#include "submit/driver_site.hpp"

namespace hibana::detail::standalone {
namespace {

[[noreturn]] void fail_to_find_leader(const Masters& masters,
                                      const std::map<std::string, std::string>& causes) {
  Words each;
  for (const std::string& address : masters.addresses) {
    if (const auto cause = causes.find(address); cause != causes.end()) {
      masters.require_same_secret(address, cause->second);
      each.push_back(fmt::format("{} does not answer ({})", address, cause->second));
    } else {
      each.push_back(address + " stands by for another, which the URL should name too");
    }
  }
  throw JobError(fmt::format("no master leads {}: {}", masters.url, fmt::join(each, "; ")));
}

Hosts hosts_of(const Rooms& rooms, std::string name) {
  return {.name = std::move(name),
          .cure = "start more workers",
          .all = rooms | std::views::values | std::ranges::to<std::vector>()};
}

void require_room_for_executors(const Rooms& rooms, const Master& master, bool beside_driver) {
  require_enough_to_start(master.memory, "an executor");
  hosts_of(rooms, beside_driver ? "beside the driver, the cluster" : "the cluster")
      .require_room(master.processes, {master.cores, master.memory},
                    counted(master.processes, "executor"));
}

Claim new_claim(const Overview& view, const Settings& settings, const Master& master) {
  if (view.total.empty()) {
    throw InputError(
        fmt::format("{0} has no workers; start one with `hibana worker {0}`", settings.master));
  }
  const std::string user = variable("USER");
  Claim claim{.id = (user.empty() ? "job" : user) + '-' + random_token().substr(0, 12),
              .name = settings.name.empty() ? "hibana" : settings.name,
              .rank = view.rank};
  for (int number = 1; number <= master.processes; ++number) {
    claim.slots[number] = {.share = {master.cores, master.memory}};
  }
  return claim;
}

}  // namespace

Overview survey(const Masters& masters) {
  constexpr double longest_takeover_seconds = 15;
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<Overview> view;
  std::map<std::string, std::string> causes;  // Of the masters that cannot be reached.
  std::list<Line> lines;
  for (const std::string& address : masters.addresses) {
    const auto heard = [&, address](const Message& message) {
      const std::scoped_lock lock(mutex);
      causes.erase(address);
      if (const auto* answer = std::get_if<Overview>(&message)) view = *answer;
      changed.notify_all();
    };
    const auto ended = [&, address](const std::string& cause) {
      const std::scoped_lock lock(mutex);
      causes[address] = cause;
      changed.notify_all();
    };
    lines.emplace_back(address, masters.access, Survey{}, Line::Redial::always,
                       Line::Listener{heard, ended});
  }

  for (const Stopwatch waited;; QueueWatch::check()) {
    std::unique_lock lock(mutex);
    const auto none_left = [&] { return causes.size() == masters.addresses.size(); };
    changed.wait_for(lock, std::chrono::milliseconds(100), [&] { return view || none_left(); });
    if (view) return *view;
    if (none_left() || waited.seconds() > longest_takeover_seconds) {
      fail_to_find_leader(masters, causes);
    }
  }
}

Claim claim_for_executors(const Overview& view, const Settings& settings, const Master& master) {
  Claim claim = new_claim(view, settings, master);
  claim.parent = variable(parent_variable);
  claim.origin = local_handle_of(getppid());
  Rooms rooms = view.total;
  const auto parent = std::ranges::find(view.claims, claim.parent, &Claim::id);
  if (parent != view.claims.end()) {
    claim.rank = parent->rank;
    deduct(rooms, parent->home, parent->slots.at(driver_slot).share);
  }
  require_room_for_executors(rooms, master, parent != view.claims.end());
  return claim;
}

Claim claim_for_driver(const Overview& view, const Settings& settings, const Master& master,
                       Share driver) {
  Claim claim = new_claim(view, settings, master);
  hosts_of(view.total, "the cluster").require_room(1, driver, "a driver");
  claim.slots[driver_slot] = {.share = driver};

  const auto merit = [&](const std::string& worker) {
    Claim there = claim;
    there.home = worker;
    const auto waiting_there = std::ranges::count_if(
        view.claims, [&](const Claim& other) { return other.home == worker && !other.started; });
    return std::tuple(holds(view.total.at(worker), driver), fits(there, view.total), -waiting_there,
                      fits(there, view.free), view.free.at(worker).cores);
  };
  claim.home = std::ranges::max(view.total | std::views::keys, {}, merit);
  Rooms rooms = view.total;
  deduct(rooms, claim.home, driver);
  require_room_for_executors(rooms, master, true);
  return claim;
}

}  // namespace hibana::detail::standalone
