#pragma once

#include <cstdint>

namespace hibana {

class Context;

/// What executors have said to each other. Bytes are those of the messages, without the framing of
/// gRPC, TLS and TCP. What they say to the driver is left out.
struct NetworkUse {
  std::uint64_t rounds = 0;  ///< Of loops, each counted once.
  std::uint64_t frames = 0;  ///< In a round, each partition sends one to each other executor.
  std::uint64_t frame_bytes = 0;
  std::uint64_t requests = 0;  ///< To fetch or to store pages. Each is a round trip.
  std::uint64_t page_bytes = 0;

  NetworkUse& operator+=(const NetworkUse& more) {
    rounds += more.rounds;
    frames += more.frames;
    frame_bytes += more.frame_bytes;
    requests += more.requests;
    page_bytes += more.page_bytes;
    return *this;
  }
};

/// The totals of the tasks that have ended since the context was made.
NetworkUse network_use(const Context& context);

}  // namespace hibana
