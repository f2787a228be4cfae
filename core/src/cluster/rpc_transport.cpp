#include "cluster/rpc_transport.hpp"

#include <utility>
#include <variant>

namespace hibana::detail {
namespace {

using Question = std::variant<PageRequest, ReplicaPage, HandedPage>;
using Answer = std::variant<PageReply, Failure>;

std::uint64_t size_of(const Chunks& message) {
  std::uint64_t bytes = 0;
  for (const std::string& chunk : message) bytes += chunk.size();
  return bytes;
}

int partition_of(const auto& asked) { return asked.partition; }
int partition_of(const HandedPage& handed) { return handed.source.partition; }

Chunks reply_to(Question question, BlockStore& blocks) {
  const int partition = std::visit([](const auto& asked) { return partition_of(asked); }, question);
  try {
    if (const auto* request = std::get_if<PageRequest>(&question)) {
      return to_chunks(Answer(blocks.read(*request)));
    }
    if (auto* handed = std::get_if<HandedPage>(&question)) {
      blocks.inherit(std::move(*handed));
    } else {
      blocks.put_replica(std::get<ReplicaPage>(std::move(question)));
    }
    return to_chunks(Answer());
  } catch (...) {
    return to_chunks(Answer(Failure::current("a stored dataset", partition)));
  }
}

}  // namespace

void RpcTransport::introduce(const Addresses& addresses) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [executor, address] : addresses) {
    if (address.empty()) {
      neighbours_.erase(executor);
    } else {
      neighbours_[executor] = std::make_shared<Neighbour>(address);
    }
  }
}

std::shared_ptr<RpcTransport::Neighbour> RpcTransport::find(ExecutorId executor) {
  const std::scoped_lock lock(mutex_);
  const auto found = neighbours_.find(executor);
  if (found == neighbours_.end()) throw Unreachable{executor};
  return found->second;
}

void RpcTransport::post(ExecutorId executor, const Frame& frame) {
  Chunks message = to_chunks(frame);
  count({.frames = 1, .frame_bytes = size_of(message)});
  const auto neighbour = find(executor);
  auto& [mutex, connection] = neighbour->frames;
  const std::scoped_lock lock(mutex);
  if (!connection) connection = connect(neighbour->address, access_, Call::post);
  if (!connection->send(std::move(message))) throw Unreachable{executor};
}

PageReply RpcTransport::fetch(ExecutorId executor, const PageRequest& request) {
  return ask(executor, to_chunks(Question(request)));
}

void RpcTransport::replicate(ExecutorId executor, const ReplicaPage& replica) {
  ask(executor, to_chunks(Question(replica)));
}

void RpcTransport::hand_over(ExecutorId executor, const HandedPage& handed) {
  ask(executor, to_chunks(Question(handed)));
}

void RpcTransport::count(const NetworkUse& more) {
  const std::scoped_lock lock(mutex_);
  use_ += more;
}

NetworkUse RpcTransport::take_use() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(use_, {});
}

PageReply RpcTransport::ask(ExecutorId executor, Chunks question) {
  const std::uint64_t asked = size_of(question);
  const auto neighbour = find(executor);
  auto& [mutex, connection] = neighbour->blocks;
  const std::scoped_lock lock(mutex);
  if (!connection) connection = connect(neighbour->address, access_, Call::fetch);
  auto message = connection->send(std::move(question)) ? connection->receive() : std::nullopt;
  if (!message) throw Unreachable{executor};
  count({.requests = 1, .page_bytes = asked + size_of(*message)});
  auto reply = from_chunks<Answer>(std::move(*message));
  if (const auto* failure = std::get_if<Failure>(&reply)) failure->raise();
  return std::get<PageReply>(std::move(reply));
}

void RpcTransport::answer(Call call, Connection& connection, Executor& executor) {
  if (call != Call::post && call != Call::fetch) return;
  while (auto message = connection.receive()) {
    if (call == Call::post) {
      executor.accept(from_chunks<Frame>(std::move(*message)));
    } else {
      connection.send(reply_to(from_chunks<Question>(std::move(*message)), executor.blocks()));
    }
  }
}

}  // namespace hibana::detail
