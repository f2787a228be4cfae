#include "cluster/rpc_transport.hpp"

#include <utility>
#include <variant>

namespace hibana::detail {
namespace {

using FetchReply = std::variant<std::vector<Parcel>, Failure>;

Chunks reply_to(const std::vector<BlockId>& ids, const Executor& executor) {
  try {
    return to_chunks(FetchReply(executor.blocks(ids)));
  } catch (...) {
    return to_chunks(FetchReply(Failure::current("a stored dataset", ids.front().partition)));
  }
}

}  // namespace

void RpcTransport::introduce(const Addresses& addresses) {
  for (const auto& [executor, address] : addresses) neighbours_[executor].address = address;
}

void RpcTransport::post(ExecutorId executor, const Frame& frame) {
  Chunks message = to_chunks(frame);
  Neighbour& neighbour = neighbours_.at(executor);
  auto& [mutex, connection] = neighbour.frames;
  const std::scoped_lock lock(mutex);
  if (!connection) connection = connect(neighbour.address, secret_, Call::post);
  if (!connection->send(std::move(message))) throw Unreachable{executor};
}

std::vector<Parcel> RpcTransport::fetch(ExecutorId executor, const std::vector<BlockId>& ids) {
  Neighbour& neighbour = neighbours_.at(executor);
  auto& [mutex, connection] = neighbour.blocks;
  const std::scoped_lock lock(mutex);
  if (!connection) connection = connect(neighbour.address, secret_, Call::fetch);
  auto message = connection->send(to_chunks(ids)) ? connection->receive() : std::nullopt;
  if (!message) throw Unreachable{executor};
  auto reply = from_chunks<FetchReply>(std::move(*message));
  if (const auto* failure = std::get_if<Failure>(&reply)) failure->raise();
  return std::get<std::vector<Parcel>>(std::move(reply));
}

void RpcTransport::answer(Call call, Connection& connection, Executor& executor) {
  if (call == Call::join) return;
  while (auto message = connection.receive()) {
    if (call == Call::post) {
      executor.accept(from_chunks<Frame>(std::move(*message)));
    } else {
      connection.send(reply_to(from_chunks<std::vector<BlockId>>(std::move(*message)), executor));
    }
  }
}

}  // namespace hibana::detail
