#pragma once

// A master's decisions, as a pure state machine: events in, messages out.
//
// It knows only what its callers say, so any master can take over from any other. Should two lead
// at once, an application takes the first place that it is given, which the other master then
// hears of, and a worker refuses what it has no room for.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "standalone/placement.hpp"

namespace hibana::detail::standalone {

/// One call to the master. Later calls have higher numbers.
using Peer = std::uint64_t;

struct Reaction {
  std::vector<std::pair<Peer, Message>> messages;
  std::vector<std::string> notices;
};

class Allocator {
 public:
  /// How long a master listens before it leads, so that all who are there can call it again.
  static constexpr double listening_seconds = 2;

  Reaction offered(Peer peer, Offer offer);
  Reaction claimed(Peer peer, Claim claim);
  /// `now` is in microseconds since 1970.
  Reaction surveyed(Peer peer, std::int64_t now);
  /// The standby may have been leading, while this master was cut off.
  Reaction standby_called();
  Reaction hung_up(Peer peer);
  /// About a master for which this one stands by.
  Reaction superior_changed(const std::string& address, bool alive);
  Reaction clock_ticked(double seconds_passed);

 private:
  struct Worker {
    Peer peer = 0;
    Offer offer;
  };
  struct Application {
    Peer peer = 0;
    Claim claim;
    std::optional<Verdict> told;
  };

  Reaction settle();
  [[nodiscard]] std::vector<Application*> queue();
  [[nodiscard]] Overview rooms() const;
  std::set<std::string> hand_over();
  std::string serve(Claim& claim, Overview& view, int& ahead) const;

  std::map<std::string, Worker> workers_;
  std::map<std::string, Application> applications_;
  std::map<Peer, std::int64_t> surveys_;
  std::set<std::string> superiors_;  // Those that are alive.
  std::int64_t last_rank_ = 0;
  double listened_ = 0;
  bool leading_ = false;
  Reaction reaction_;
};

}  // namespace hibana::detail::standalone
