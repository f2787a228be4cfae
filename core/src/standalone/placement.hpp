#pragma once

#include <map>
#include <string>

#include "standalone/messages.hpp"

namespace hibana::detail::standalone {

/// What each worker has, or has left.
using Rooms = std::map<std::string, Share>;

inline bool holds(Share room, Share share) {
  return room.cores >= share.cores && room.memory >= share.memory;
}

/// Nothing goes below 0, and a worker that is not there is passed over.
void deduct(Rooms& rooms, const std::string& worker, Share share);

/// Gives each slot that has no place to the worker with the most cores left, if any has room, and
/// deducts it. Returns whether all now have one.
bool place(Claim& claim, Rooms& rooms);
/// Whether `place` would succeed.
inline bool fits(Claim claim, Rooms rooms) { return place(claim, rooms); }

}  // namespace hibana::detail::standalone
