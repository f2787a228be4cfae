#include "standalone/placement.hpp"

#include <algorithm>

namespace hibana::detail::standalone {

void deduct(Rooms& rooms, const std::string& worker, Share share) {
  const auto found = rooms.find(worker);
  if (found == rooms.end()) return;
  Share& room = found->second;
  room.cores -= std::min(room.cores, share.cores);
  room.memory -= std::min(room.memory, share.memory);
}

// The driver comes first and executors are all of one size, so no other choice would fit more.
bool place(Claim& claim, Rooms& rooms) {
  for (auto& [number, slot] : claim.slots) {
    if (!slot.worker.empty()) continue;
    int most_cores = 0;
    for (const auto& [worker, room] : rooms) {
      if (number == driver_slot && worker != claim.home) continue;
      if (!holds(room, slot.share) || room.cores <= most_cores) continue;
      most_cores = room.cores;
      slot.worker = worker;
    }
    if (slot.worker.empty()) return false;
    deduct(rooms, slot.worker, slot.share);
  }
  return true;
}

}  // namespace hibana::detail::standalone
