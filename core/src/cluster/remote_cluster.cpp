// The driver's side of executors that are processes.

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cluster/launcher.hpp"
#include "cluster/order_stream.hpp"
#include "cluster/secret.hpp"
#include "driver/cluster.hpp"
#include "executor/stopwatch.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail {
namespace {

using namespace std::chrono_literals;

class RemoteCluster final : public Cluster {
 public:
  RemoteCluster(std::unique_ptr<Launcher> launcher, int executors, ExecutorConfig config,
                ClusterObserver& observer)
      : observer_(observer),
        cores_(config.cores),
        members_(executors),
        launcher_(std::move(launcher)) {
    const std::string secret = random_token();
    server_ = listen(secret, [this](Call call, Connection& connection) {
      if (call == Call::join) attend(connection);
    });
    try {
      for (config.id = 0; config.id < executors; ++config.id) {
        launcher_->start(
            {.config = config, .driver_address = server_->address(), .secret = secret});
      }
      introduce(wait_for_all());
    } catch (...) {
      shut_down();
      throw;
    }
  }

  ~RemoteCluster() override { shut_down(); }

  void send(ExecutorId executor, const Order& order) override {
    Member& member = members_.at(executor);
    member.send(member.orders.encode(order));
  }

  void stop(ExecutorId executor) override { launcher_->stop(executor); }

 private:
  struct Member {
    void attach(Connection* to) {
      const std::scoped_lock lock(mutex);
      connection = to;
    }
    void send(Chunks message) {
      const std::scoped_lock lock(mutex);
      if (connection != nullptr) connection->send(std::move(message));
    }

    std::mutex mutex;
    Connection* connection = nullptr;
    OrderEncoder orders;
  };

  void shut_down() {
    std::unique_lock lock(mutex_);
    auto launcher = std::move(launcher_);
    lock.unlock();
    launcher.reset();
    server_.reset();
  }

  Addresses wait_for_all() {
    constexpr double patience_seconds = 60;
    std::unique_lock lock(mutex_);
    const Stopwatch waited;
    while (!changed_.wait_for(lock, 20ms, [&] { return addresses_.size() == members_.size(); })) {
      if (!refusal_.empty()) throw JobError(refusal_);
      for (ExecutorId executor = 0; executor < std::ssize(members_); ++executor) {
        if (const auto fate = launcher_->fate(executor)) {
          throw JobError(fmt::format("executor {} did not start: {}", executor, *fate));
        }
      }
      if (waited.seconds() > patience_seconds) {
        throw JobError(fmt::format("only {} of {} executors joined within {} s", addresses_.size(),
                                   members_.size(), patience_seconds));
      }
    }
    return addresses_;
  }

  void introduce(const Addresses& addresses) {
    for (Member& member : members_) member.send(to_chunks(addresses));
  }

  // Serves one executor's Join call, for that executor's whole life.
  void attend(Connection& connection) {
    const auto hello = connection.receive().and_then(read_hello);
    if (!hello || hello->executor < 0 || hello->executor >= std::ssize(members_)) return;
    const ExecutorId executor = hello->executor;
    if (hello->build_id != build_id()) {
      const std::scoped_lock lock(mutex_);
      refusal_ =
          fmt::format("executor {} is another build of this program than the driver", executor);
      return;
    }
    members_[executor].attach(&connection);
    observer_.joined({.executor = executor, .cores = cores_, .process = hello->process});
    {
      const std::scoped_lock lock(mutex_);
      addresses_[executor] = hello->address;
      changed_.notify_all();
    }
    while (auto message = connection.receive()) {
      observer_.reported(executor, from_chunks<Report>(std::move(*message)));
    }
    members_[executor].attach(nullptr);
    observer_.lost(executor, cause_of_loss(executor));
  }

  // A process's connections close a moment before its status can be read.
  std::string cause_of_loss(ExecutorId executor) {
    for (int tries = 0; tries < 100; ++tries) {
      {
        const std::scoped_lock lock(mutex_);
        if (!launcher_) break;
        if (auto fate = launcher_->fate(executor)) return *fate;
      }
      std::this_thread::sleep_for(2ms);
    }
    return "its connection closed";
  }

  ClusterObserver& observer_;
  int cores_;
  std::vector<Member> members_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Addresses addresses_;
  std::string refusal_;
  std::unique_ptr<Launcher> launcher_;
  std::unique_ptr<Server> server_;
};

}  // namespace

std::unique_ptr<Cluster> start_processes(int executors, const ExecutorConfig& config,
                                         ClusterObserver& observer) {
  return std::make_unique<RemoteCluster>(make_process_launcher(), executors, config, observer);
}

}  // namespace hibana::detail
