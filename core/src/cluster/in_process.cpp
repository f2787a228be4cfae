#include <unistd.h>

#include "driver/cluster.hpp"
#include "executor/executor.hpp"
#include "rpc/address.hpp"

namespace hibana::detail {
namespace {

class InProcess final : public Cluster {
 public:
  InProcess(const ExecutorConfig& config, ClusterObserver& observer)
      : joined_{.executor = config.id,
                .cores = config.cores,
                .process = getpid(),
                .host = this_host(),
                .memory = config.memory},
        executor_(config, nullptr, [&observer, id = config.id](Report report) {
          observer.reported(id, std::move(report));
        }) {}

  std::optional<event::ExecutorJoined> start(ExecutorId /*executor*/) override { return joined_; }
  void send(ExecutorId /*executor*/, const Order& order) override { executor_.obey(order); }
  // With no other executor to miss it, this one is never given up.
  void stop(ExecutorId /*executor*/) override {}
  Pulse take_pulse() override { return {.heard = {joined_.executor}}; }

 private:
  event::ExecutorJoined joined_;
  Executor executor_;
};

}  // namespace

std::unique_ptr<Cluster> make_in_process(const ExecutorConfig& config, ClusterObserver& observer) {
  return std::make_unique<InProcess>(config, observer);
}

}  // namespace hibana::detail
