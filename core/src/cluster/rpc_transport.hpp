#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "cluster/order_stream.hpp"
#include "executor/executor.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail {

/// The data plane between executor processes. Streams open on first use and stay open.
class RpcTransport final : public Transport {
 public:
  explicit RpcTransport(Access access) : access_(std::move(access)) {}

  /// An executor whose address is not known is unreachable.
  void introduce(const Addresses& addresses);

  void post(ExecutorId executor, const Frame& frame) override;
  PageReply fetch(ExecutorId executor, const PageRequest& request) override;
  void replicate(ExecutorId executor, const ReplicaPage& replica) override;
  void hand_over(ExecutorId executor, const HandedPage& handed) override;
  NetworkUse take_use() override;

  /// The other end of each.
  static void answer(Call call, Connection& connection, Executor& executor);

 private:
  struct Line {
    std::mutex mutex;
    std::unique_ptr<Connection> connection;
  };
  struct Neighbour {
    std::string address;
    Line frames;
    Line blocks;
  };

  std::shared_ptr<Neighbour> find(ExecutorId executor);
  PageReply ask(ExecutorId executor, Chunks question);
  void count(const NetworkUse& more);

  Access access_;
  std::mutex mutex_;
  std::map<ExecutorId, std::shared_ptr<Neighbour>> neighbours_;
  NetworkUse use_;
};

}  // namespace hibana::detail
