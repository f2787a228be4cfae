// The driver's side of executors that are processes.

#include <mutex>
#include <thread>
#include <utility>

#include "cluster/launcher.hpp"
#include "cluster/order_stream.hpp"
#include "cluster/outbox.hpp"
#include "cluster/secret.hpp"
#include "driver/cluster.hpp"
#include "hibana/stopwatch.hpp"
#include "nodes/driver_folder.hpp"

namespace hibana::detail {
namespace {

class RemoteCluster final : public Cluster {
 public:
  RemoteCluster(std::unique_ptr<Launcher> launcher, Ticket ticket, const std::string& host,
                ClusterObserver& observer, DriverFolder* folder)
      : observer_(observer),
        ticket_(std::move(ticket)),
        launcher_(std::move(launcher)),
        server_(listen(host, ticket_.access, [this, folder](Call call, Connection& connection) {
          if (call == Call::join) attend(connection);
          if (call == Call::files && folder != nullptr) folder->serve(connection);
        })) {
    ticket_.driver_address = server_->address();
  }

  ~RemoteCluster() override {
    std::unique_lock lock(mutex_);
    members_.clear();
    auto launcher = std::move(launcher_);
    lock.unlock();
    launcher.reset();
    server_.reset();
  }

  std::optional<event::ExecutorJoined> start(ExecutorId executor) override {
    Ticket ticket = ticket_;
    ticket.config.id = executor;
    const std::scoped_lock lock(mutex_);
    launcher_->start(ticket);
    members_[executor] = std::make_shared<Member>();
    return std::nullopt;
  }

  void send(ExecutorId executor, const Order& order) override {
    if (const auto member = find(executor)) member->outbox.push(member->orders.encode(order));
  }

  void stop(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    if (members_.erase(executor) == 0) return;
    launcher_->stop(executor);
    tell_all({{executor, ""}});
  }

  // Any chunk counts as a heartbeat, so a long message cannot pass for silence.
  Pulse take_pulse() override {
    Pulse pulse;
    const std::scoped_lock lock(mutex_);
    launcher_->tidy();
    for (const auto& [executor, member] : members_) {
      if (member->connection != nullptr) {
        const auto chunks = member->connection->chunks_received();
        if (std::exchange(member->chunks_heard, chunks) != chunks) pulse.heard.push_back(executor);
      } else if (const auto fate = launcher_->fate(executor); fate && member->address.empty()) {
        pulse.failed_to_start.emplace_back(executor, *fate);
      } else if (member->address.empty() && launcher_->queued(executor)) {
        pulse.heard.push_back(executor);
      }
    }
    return pulse;
  }

 private:
  struct Member {
    OrderEncoder orders;
    Outbox outbox;
    // These three are under the cluster's lock.
    std::string address;  // Empty until it has joined.
    const Connection* connection = nullptr;
    std::uint64_t chunks_heard = 0;
  };

  std::shared_ptr<Member> find(ExecutorId executor) {
    const std::scoped_lock lock(mutex_);
    const auto found = members_.find(executor);
    return found != members_.end() ? found->second : nullptr;
  }

  void tell_all(const Addresses& news) {
    for (const auto& [executor, member] : members_) {
      if (!member->address.empty()) member->outbox.push(encode_addresses(news));
    }
  }

  // All hear of an executor before the driver does, and so before any task that names it.
  std::shared_ptr<Member> admit(const Hello& hello, const Connection& connection) {
    const std::scoped_lock lock(mutex_);
    const auto found = members_.find(hello.executor);
    if (found == members_.end() || !found->second->address.empty()) return nullptr;
    Addresses others;
    for (const auto& [executor, member] : members_) others[executor] = member->address;
    tell_all({{hello.executor, hello.address}});
    found->second->address = hello.address;
    found->second->connection = &connection;
    found->second->outbox.push(encode_addresses(others));
    return found->second;
  }

  // Serves one executor's Join call, for that executor's whole life.
  void attend(Connection& connection) {
    const auto hello = connection.receive().and_then(read_hello);
    if (!hello) return;
    const ExecutorId executor = hello->executor;
    if (hello->build_id != build_id()) {
      observer_.lost(executor, {.reason = "it is another build of this program than the driver"});
      return;
    }
    const auto member = admit(*hello, connection);
    if (!member) return;
    const std::jthread sender(
        [&](const std::stop_token& stop) { member->outbox.drain_into(connection, stop); });
    observer_.joined(
        {executor, ticket_.config.cores, hello->process, hello->host, ticket_.config.memory});
    while (auto message = connection.receive()) {
      if (*message != heartbeat()) {
        pass_on(executor, from_chunks<Report>(std::move(*message)));
      } else if (!find(executor)) {
        break;  // The end of the call ends an executor that its launcher could not reach.
      }
    }
    observer_.lost(executor, cause_of_loss(executor, "its connection closed"));
    const std::scoped_lock lock(mutex_);
    member->connection = nullptr;
  }

  // A neighbour may be first to notice a death, but only the launcher knows if it was a crash.
  void pass_on(ExecutorId executor, Report report) {
    const auto* task = std::get_if<TaskReport>(&report);
    if (task != nullptr && task->failure && task->failure->kind == Failure::Kind::unreachable) {
      const ExecutorId other = task->failure->executor;
      observer_.lost(other, cause_of_loss(other, task->failure->message));
    }
    observer_.reported(executor, std::move(report));
  }

  // A process's connections close a moment before its status can be read.
  Loss cause_of_loss(ExecutorId executor, const std::string& symptom) {
    for (const Stopwatch waited;;) {
      {
        const std::scoped_lock lock(mutex_);
        if (!members_.contains(executor)) break;
        if (auto fate = launcher_->fate(executor)) return *fate;
        if (waited.seconds() > launcher_->seconds_to_learn_fate()) break;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return {.reason = symptom};
  }

  ClusterObserver& observer_;
  Ticket ticket_;

  std::mutex mutex_;
  std::map<ExecutorId, std::shared_ptr<Member>> members_;  // From their start until their stop.
  std::unique_ptr<Launcher> launcher_;
  std::unique_ptr<Server> server_;
};

}  // namespace

std::unique_ptr<Cluster> make_processes(std::unique_ptr<Launcher> launcher, Ticket ticket,
                                        const std::string& host, ClusterObserver& observer,
                                        DriverFolder* folder) {
  return std::make_unique<RemoteCluster>(std::move(launcher), std::move(ticket), host, observer,
                                         folder);
}

}  // namespace hibana::detail
