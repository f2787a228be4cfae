#pragma once

// What the processes of a standalone cluster say to each other. They may be of different builds, so
// any change here needs a new `protocol_version` in messages.cpp.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cluster/capacity.hpp"
#include "hibana/applications.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail::standalone {

/// An application's id and one of its numbers for the room of a process. None is used twice.
using SlotId = std::pair<std::string, int>;
/// In cluster mode. Executors' slots count from 1.
inline constexpr int driver_slot = 0;

struct Accepted {};
struct Refused {
  std::string reason;
};

// To a master, which accepts each caller at once. Workers and applications tell every master all
// of their state, and again whenever it changes.

struct Offer {
  std::string worker;  ///< Its address, which is also its name.
  Share total;
  std::map<SlotId, Share> taken;
};

struct Slot {
  Share share;
  std::string worker;  ///< Empty until it has a place.
};

struct Claim {
  std::string id;
  std::string name;
  std::int64_t rank = 0;  ///< Its place in the queue: when it came, in microseconds since 1970.
  std::map<int, Slot> slots;
  bool started = false;  ///< Until then it needs all of its slots at once.
  /// In cluster mode a worker claims room for a driver, which must run there, and for its
  /// executors. The driver's own claim names that one as its parent, and takes the executors over.
  std::string home;
  std::string parent;
  std::string origin;  ///< In client mode, the handle that its record has if it was submitted.
};

struct Survey {};
/// From a standby, which thus learns whether that master lives.
struct Watch {};

// From a master that leads.

struct Verdict {
  std::map<int, std::string> places;
  std::string wait;          ///< Why the other slots have none.
  bool handed_over = false;  ///< Whether a child has taken the executors over.

  bool operator==(const Verdict&) const = default;
};

struct Overview {
  std::map<std::string, Share> total;  ///< By worker, as is `free`.
  std::map<std::string, Share> free;
  std::vector<Claim> claims;  ///< In the order of the queue.
  std::int64_t rank = 0;      ///< For the caller, if it joins the queue.
};

// From a driver to a worker: `Take`, the ticket as `Bytes`, and `Stop`. The slot is the driver's
// for as long as that call lasts. Back come what the executor prints, and its end.

struct Take {
  SlotId slot;
  Share share;
};
struct Bytes {
  std::string bytes;
};
struct Stop {};

enum class Stream : std::uint8_t { output, errors };

struct Printed {
  Stream stream = Stream::output;
  std::string bytes;
};
struct Ended {
  int wait_status = 0;
};

// From `submit` to a worker: `Keep`, and a driver's bundle as `Bytes`, of which the last is empty.
// Later calls hold any number of queries, and each has its `News`.

struct Keep {
  Claim claim;
};

struct Query {
  enum class Verb : std::uint8_t { look, read, stop, forget };

  Verb verb = Verb::look;
  std::string id;
  Stream stream = Stream::output;
  std::uint64_t offset = 0;
};

struct News {
  ApplicationState state = ApplicationState::lost;  ///< Also once it has ended.
  std::optional<int> exit_status;
  std::string text;  ///< What was read, or else why it waits or has left no status.
};

using Message = std::variant<Accepted, Refused, Offer, Claim, Survey, Watch, Verdict, Overview,
                             Take, Bytes, Stop, Printed, Ended, Keep, Query, News>;

Chunks to_wire(const Message& message);
/// Throws `JobError` if it is of another version, or makes no sense.
Message from_wire(Chunks bytes);
/// False if the other side is gone.
bool send(Connection& connection, const Message& message);
/// Nothing if the other side is gone. Throws as `from_wire` does.
std::optional<Message> receive(Connection& connection);

/// Nothing, too, if the next message is of another kind.
template <class Kind>
std::optional<Kind> receive(Connection& connection) {
  auto message = receive(connection);
  if (!message || !std::holds_alternative<Kind>(*message)) return std::nullopt;
  return std::get<Kind>(std::move(*message));
}

}  // namespace hibana::detail::standalone
