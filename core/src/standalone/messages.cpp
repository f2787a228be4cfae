#include "standalone/messages.hpp"

#include <fmt/format.h>

#include "hibana/errors.hpp"
#include "hibana/serial/codec.hpp"

namespace hibana::detail::standalone {
namespace {

constexpr std::uint32_t protocol_version = 1;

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

std::optional<Message> receive(Connection& connection) {
  auto chunks = connection.receive();
  if (!chunks) return std::nullopt;
  Reader in(std::move(*chunks));
  if (const auto theirs = decode<std::uint32_t>(in); theirs != protocol_version) {
    throw JobError(
        fmt::format("it speaks version {} of the cluster's protocol, and this program version {}; "
                    "use one release of Hibana throughout",
                    theirs, protocol_version));
  }
  return decode<Message>(in);
}

}  // namespace hibana::detail::standalone
