// Feeds the allocator under one lock, and carries out what it says.

#include <fmt/format.h>

#include <list>

#include "cluster/rest.hpp"
#include "hibana/errors.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/standalone.hpp"
#include "standalone/allocator.hpp"
#include "standalone/line.hpp"
#include "standalone/masters.hpp"

namespace hibana {
namespace detail::standalone {
namespace {

std::int64_t microseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

class Service {
 public:
  explicit Service(ApplicationWatcher& watcher) : watcher_(watcher) {}

  void feed(FunctionRef<Reaction(Allocator&)> event) {
    const std::scoped_lock lock(mutex_);
    const Reaction reaction = event(allocator_);
    for (const std::string& notice : reaction.notices) watcher_.notice(notice);
    for (const auto& [peer, message] : reaction.messages) outboxes_[peer].push(to_wire(message));
  }

  void attend(Connection& connection) {
    std::unique_lock lock(mutex_);
    const Peer peer = ++last_peer_;
    Outbox& outbox = outboxes_[peer];
    lock.unlock();
    if (send(connection, Accepted{})) {
      const std::jthread sender(
          [&](const std::stop_token& stop) { outbox.drain_into(connection, stop); });
      listen_to(peer, connection);
      feed([&](Allocator& allocator) { return allocator.hung_up(peer); });
    }
    lock.lock();
    outboxes_.erase(peer);
  }

 private:
  void listen_to(Peer peer, Connection& connection) try {
    while (auto message = receive(connection)) {
      feed([&](Allocator& allocator) {
        if (const auto* offer = std::get_if<Offer>(&*message))
          return allocator.offered(peer, *offer);
        if (const auto* claim = std::get_if<Claim>(&*message))
          return allocator.claimed(peer, *claim);
        if (std::holds_alternative<Watch>(*message)) return allocator.standby_called();
        return allocator.surveyed(peer, microseconds_now());
      });
    }
  } catch (const std::exception&) {
    // The caller is of another version, which it has learnt from being accepted.
  }

  ApplicationWatcher& watcher_;
  std::mutex mutex_;
  Allocator allocator_;
  std::map<Peer, Outbox> outboxes_;
  Peer last_peer_ = 0;
};

/// Tells the allocator which of the other masters are alive.
class Superiors {
 public:
  Superiors(const Masters& masters, Service& service) : masters_(masters) {
    for (const std::string& address : masters.addresses) {
      const auto tell = [&service, address](bool alive) {
        service.feed([&](Allocator& one) { return one.superior_changed(address, alive); });
      };
      const auto ended = [this, tell, address](const std::string& cause) {
        tell(false);
        const std::scoped_lock lock(mutex_);
        causes_[address] = cause;
      };
      lines_.emplace_back(address, masters.access, Watch{}, Line::Redial::always,
                          Line::Listener{[tell](const Message&) { tell(true); }, ended});
    }
  }

  void require_same_secret() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [address, cause] : causes_) masters_.require_same_secret(address, cause);
  }

 private:
  const Masters& masters_;
  std::mutex mutex_;
  std::map<std::string, std::string> causes_;
  std::list<Line> lines_;
};

std::unique_ptr<Server> serve(const MasterOptions& options, const Access& access,
                              Service& service) {
  const std::string host = options.host.empty() ? this_host() : options.host;
  const auto answer = [&service](Call call, Connection& connection) {
    if (call == Call::cluster) service.attend(connection);
  };
  try {
    return listen(host, access, answer, options.port);
  } catch (const JobError&) {
    throw InputError(
        fmt::format("cannot listen on {}: the port is taken, or the address is not "
                    "this machine's; choose another --port or --host",
                    address_of(host, options.port)));
  }
}

}  // namespace
}  // namespace detail::standalone

void run_master(const MasterOptions& options, ApplicationWatcher& watcher) {
  using namespace detail::standalone;
  const std::string file = secret_file();
  std::optional<Masters> others;
  if (!options.standby_for.empty()) {
    others.emplace(options.standby_for, file);
  } else if (make_secret_file(file)) {
    watcher.notice("made the cluster's secret, " + file + "; each worker and user needs a copy");
  }
  Service service(watcher);
  const auto server = serve(options, read_secret_file(file), service);
  watcher.notice(fmt::format("listening at {}{}", standalone_scheme, server->address()));

  std::optional<Superiors> superiors;
  if (others) superiors.emplace(*others, service);
  constexpr double tick = 0.1;
  for (int ticks = 0;; ticks = std::min(ticks + 1, 100)) {
    // Later on, a master that comes back with another secret must not end its standby.
    if (superiors && ticks < 100) superiors->require_same_secret();
    detail::rest({}, tick);
    service.feed([](Allocator& allocator) { return allocator.clock_ticked(tick); });
  }
}

}  // namespace hibana
