// The cluster's queue, and the checks on executors that come and go.

#include <algorithm>
#include <array>
#include <ranges>

#include "world.hpp"

namespace hibana::simulation {

using namespace detail;

void World::start_elastic() {
  constexpr std::array idle_timeouts{0.0, 0.0, 0.25, 1.0};
  const int most = dice_.between(2, 5);
  const Elasticity bounds{dice_.below(3), most, dice_.pick(idle_timeouts)};
  if (dice_.one_in(4)) room_ = dice_.between(1, most);
  execute(scheduler_.executors_wanted(dice_.between(bounds.fewest, most), config_.cores, bounds));
}

// Many come just after a loop has stopped waiting for them.
int World::ticks_in_queue() {
  const auto patience = static_cast<int>(scheduler_.policy().patience() / policy_.tick());
  if (dice_.one_in(3)) return patience + dice_.below(8);
  return dice_.one_in(10) ? dice_.below(300) : 0;
}

bool World::is_queued(const Machine& machine) const {
  const auto takes_room = [](const Machine& other) { return other.joined && !other.given_up; };
  if (!machine.awake()) return false;
  return machine.queued_until > now_ ||
         std::ranges::count_if(machines_ | std::views::values, takes_room) >= room_;
}

int World::executors_asked_for() const {
  return static_cast<int>(
      std::ranges::count(machines_ | std::views::values, false, &Machine::given_up));
}

// That a shuffle or a loop was dropped shows when it runs again, but a cache is remade unseen.
void World::let_go(Machine& machine) {
  machine.given_up = true;
  ++rig_.coverage[machine.joined ? "departures" : "requests withdrawn"];
  if (!calm_ || handles_dropped_) return;
  if (!machine.running.empty()) throw Violation{"an executor was let go while at work"};
  for (const auto& [node, step] : application_->steps()) {
    for (int p = 0; step.caching && p < step.partitions; ++p) {
      const auto has_it = [&](auto& other) {
        return !other.second.given_up && other.second.holds(node, p);
      };
      if (machine.holds(node, p) && std::ranges::none_of(machines_, has_it)) {
        throw Violation{"a cached partition left with its executor"};
      }
    }
  }
}

void World::check_it_shrinks() {
  const int fewest = scheduler_.policy().dynamic->fewest;
  for (int ticks = 0; executors_asked_for() != fewest; ++ticks) {
    if (ticks == 1000) throw Violation{"the executors did not return to the minimum"};
    tick();
    settle_down();
  }
}

}  // namespace hibana::simulation
