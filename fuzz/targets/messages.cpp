// The bytes that pass between different builds. Each file is one: a `ticket`, a `request` for the
// driver's files or its `reply`, or under any other name a message of a standalone cluster. One
// master hears all of those, from a caller that the name's first letter stands for.

#include "standalone/messages.hpp"

#include "bundle.hpp"
#include "cluster/ticket.hpp"
#include "nodes/file_calls.hpp"
#include "standalone/allocator.hpp"
#include "target.hpp"

namespace hibana::detail::standalone {
namespace {

using fuzz::expect, fuzz::File, fuzz::pack, fuzz::unpack;

Reaction tell(Allocator& master, Peer peer, const Message& message) {
  if (const auto* offer = std::get_if<Offer>(&message)) return master.offered(peer, *offer);
  if (const auto* claim = std::get_if<Claim>(&message)) return master.claimed(peer, *claim);
  if (std::holds_alternative<Survey>(message)) return master.surveyed(peer, 1);
  return master.hung_up(peer);
}

void hear(Allocator& master, Peer peer, const std::string& bytes) {
  const Message message = from_wire({bytes});
  expect(to_wire(from_wire(to_wire(message))) == to_wire(message));
  for (const auto& [to, answer] : tell(master, peer, message).messages) {
    const Message received = from_wire(to_wire(answer));
    const auto* view = std::get_if<Overview>(&received);
    if (view == nullptr) continue;
    for (const auto& [worker, room] : view->free) expect(holds(view->total.at(worker), room));
  }
}

void run(std::string_view input) try {
  Allocator master;
  master.clock_ticked(Allocator::listening_seconds);
  for (const auto& [name, bytes] : unpack(input.substr(0, chunk_size))) {
    if (name == "ticket") {
      head_of_ticket(bytes);
    } else if (name == "request") {
      read_file_call<FileRequest>({bytes});
    } else if (name == "reply") {
      read_file_call<FileReply>({bytes});
    } else {
      hear(master, name.front(), bytes);
    }
  }
} catch (const JobError& refusal) {
  throw InputError(refusal.what());
}

template <class T>
std::string encoded(const T& value) {
  Writer out;
  encode(out, value);
  return std::move(out).finish().front();
}

std::vector<std::string> make_seeds() {
  const auto from = [](const char* caller, const Message& message) {
    return File{caller, to_wire(message).front()};
  };
  const Share one{1, mebibyte};
  const Offer offer{"node1:7", {4, 4 * mebibyte}, {{{"old", 1}, one}}};
  const Claim kept{.id = "kept", .rank = 1, .slots = {{0, {one}}, {1, {one}}}, .home = "node1:7"};
  const Claim own{.id = "own", .rank = 1, .slots = {{1, {one}}}, .parent = "kept"};
  const Claim large{.id = "large", .rank = 2, .slots = {{1, {{3, mebibyte}}}}};
  const FileReply listing{.entries = {{"driver://a/bundle", true}}};
  return {pack({from("w", offer), from("k", Keep{kept}), from("k", kept), from("o", own),
                from("l", large), from("s", Survey{}), from("o", Stop{}), from("w", Stop{})}),
          pack({from("a", Verdict{{{1, "node1:7"}}, "wait"}), from("a", Take{{"own", 1}, one}),
                from("a", Overview{{{"node1:7", one}}, {}, {own}, 3}),
                from("a", Printed{Stream::errors, "text"}), from("a", Query{.id = "kept"}),
                from("a", News{.exit_status = 3}), from("a", Refused{"no"})}),
          pack({{"ticket", bytes_of(Ticket{.driver_address = "head:1", .access = {"secret"}})},
                {"request", encoded(FileRequest{FileRequest::Kind::read, "driver://a/b"})},
                {"reply", encoded(listing)}})};
}

}  // namespace
}  // namespace hibana::detail::standalone

const hibana::fuzz::Target hibana::fuzz::messages{"messages", detail::standalone::run,
                                                  detail::standalone::make_seeds};
