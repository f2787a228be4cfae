#include "standalone/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hibana/errors.hpp"
#include "serial/checked.hpp"

namespace hibana::detail::standalone {
namespace {

constexpr std::uint32_t protocol_version = 1;

bool is_sound(const Share& share) { return share.cores >= 0; }
bool is_sound(const Slot& slot) { return is_sound(slot.share); }
template <class Key, class Value>
bool is_sound(const std::map<Key, Value>& all) {
  return std::ranges::all_of(all, [](const auto& entry) { return is_sound(entry.second); });
}
bool is_sound(const Offer& offer) { return is_sound(offer.total) && is_sound(offer.taken); }
bool is_sound(const Claim& claim) {
  constexpr std::int64_t last_rank = std::int64_t{1} << 62;  // There must be a place behind it.
  return !claim.id.empty() && claim.rank < last_rank && is_sound(claim.slots);
}
bool is_sound(const Overview& view) { return is_sound(view.total) && is_sound(view.free); }
bool is_sound(const Take& take) { return is_sound(take.share); }
bool is_sound(const Keep& keep) { return is_sound(keep.claim); }
template <class Other>
bool is_sound(const Other& /*has_no_sizes*/) {
  return true;
}

}  // namespace

Chunks to_wire(const Message& message) {
  Writer out;
  encode(out, protocol_version);
  encode(out, message);
  return std::move(out).finish();
}

bool send(Connection& connection, const Message& message) {
  return connection.send(to_wire(message));
}

Message from_wire(Chunks bytes) {
  const std::string what = "its message";
  Reader in(std::move(bytes));
  if (const auto theirs = decode_checked<std::uint32_t>(in, what); theirs != protocol_version) {
    throw JobError(
        fmt::format("it speaks version {} of the cluster's protocol, and this program version {}; "
                    "use one release of Hibana throughout",
                    theirs, protocol_version));
  }
  auto message = decode_checked<Message>(in, what);
  if (std::visit([](const auto& one) { return is_sound(one); }, message)) return message;
  throw JobError(what + " makes no sense");
}

std::optional<Message> receive(Connection& connection) {
  return connection.receive().transform(from_wire);
}

}  // namespace hibana::detail::standalone
