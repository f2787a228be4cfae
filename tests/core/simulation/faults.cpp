// What goes wrong in a schedule. Repeats and reordering are part of every move, and users' code has
// its own `Hazards`.

#include <algorithm>

#include "world.hpp"

namespace hibana::simulation {

using namespace detail;

void World::inflict_fault() {
  constexpr int for_ever = 1'000'000;
  if (machines_.empty()) return;
  Machine& machine = dice_.pick(machines_).second;
  if (machine.dead || machine.given_up) return;
  const int kind = dice_.below(7);
  const bool deadly = kind < 3;
  int& left = !deadly ? other_faults_left_ : machine.joined ? deaths_left_ : failed_starts_left_;
  if (left == 0) return;
  --left;
  note("fault of kind", kind, machine.id);

  if (kind == 0 || kind == 1) {  // Now and then only its silence tells.
    machine.die(dice_.one_in(5) ? std::nullopt : std::optional(Loss{.reason = "it was killed"}));
    rig_.coverage["failed starts"] += machine.joined ? 0 : 1;
  } else if (kind == 2) {
    machine.frozen_until = now_ + (dice_.one_in(2) ? for_ever : dice_.between(1, 14));
  } else if (kind == 3) {
    machine.cut_off_until = now_ + dice_.between(1, 40);
  } else if (kind == 4 && !machine.running.empty()) {
    dice_.pick(machine.running).stalled_until = now_ + dice_.between(1, 60);
  } else if (kind == 5 && machine.awake()) {  // The driver sleeps for an hour, and hears no one.
    for (auto& [id, each] : machines_) {
      for (auto& [task, since] : each.cancelled_at) since -= 2;  // So much of that hour counts.
    }
    execute(scheduler_.clock_ticked(3600, {}));
    tick();
  } else {
    for (const auto& [node, step] : application_->steps()) {
      if (!step.caching || dice_.one_in(3)) continue;
      machine.evict(node, step.partitions);
      if (dice_.one_in(2)) machine.evictable[node] = step.partitions;  // It never fits.
    }
  }
}

}  // namespace hibana::simulation
