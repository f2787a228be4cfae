// A worker offers its room to every master, and runs what drivers and `submit` bring to it.

#include <fmt/format.h>

#include <filesystem>
#include <list>

#include "cluster/rest.hpp"
#include "cluster/secret.hpp"
#include "cluster/staging.hpp"
#include "driver/machine.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/standalone.hpp"
#include "standalone/job.hpp"
#include "standalone/kept_drivers.hpp"
#include "standalone/line.hpp"

namespace hibana {
namespace detail::standalone {
namespace {

/// Passes on what the executor prints until it ends, or is to end. Returns its status.
int follow(Job& job, Connection& driver, const std::stop_token& stop) {
  std::map<Stream, std::uint64_t> sent{{Stream::output, 0}, {Stream::errors, 0}};
  for (bool more = false;;) {
    if (!rest(stop, more ? 0 : 0.05)) job.end();
    const auto status = job.status();
    more = false;
    for (auto& [stream, offset] : sent) {
      std::string bytes = job.read(stream, offset);
      offset += bytes.size();
      if (!bytes.empty() && send(driver, Printed{stream, std::move(bytes)})) more = true;
    }
    if (status && !more) return *status;
  }
}

void run_executor(Premises& premises, const Take& take, Connection& driver) {
  Room::Hold hold = premises.room.take(take.slot, take.share);
  if (!hold) throw JobError("it has too little room left");
  send(driver, Accepted{});
  const auto ticket = receive<Bytes>(driver);
  if (!ticket) return;

  std::optional<Job> job(premises.folder);
  OutputFile file(job->input());
  file.write(ticket->bytes);
  file.close();
  job->start(Job::Role::executor,
             {premises.command, "node", job->input(), "--cache", premises.folder + "/programs"},
             current_environment());
  const std::jthread follower([&](const std::stop_token& stop) {
    const int status = follow(*job, driver, stop);
    job.reset();  // The call of a driver that is cut off lasts much longer.
    hold.reset();
    send(driver, Ended{status});
  });
  driver.receive();  // `Stop`, or the end of the call.
}

void attend(Premises& premises, KeptDrivers& drivers, Connection& connection) try {
  while (const auto message = receive(connection)) {
    if (const auto* take = std::get_if<Take>(&*message)) {
      return run_executor(premises, *take, connection);
    }
    if (const auto* keep = std::get_if<Keep>(&*message))
      return drivers.keep(keep->claim, connection);
    send(connection, drivers.answer(std::get<Query>(*message)));
  }
} catch (const std::exception& error) {
  send(connection, Refused{error.what()});
}

/// The worker's calls to its masters.
class Membership {
 public:
  Membership(const Masters& masters, ApplicationWatcher& watcher)
      : masters_(masters), watcher_(watcher) {}

  void tell(const Offer& offer) {
    for (Line& line : lines_) line.say(offer);
    if (!lines_.empty()) return;
    for (const std::string& address : masters_.addresses) {
      lines_.emplace_back(
          address, masters_.access, offer, Line::Redial::always,
          Line::Listener{[this, address](const Message&) { hear(address, std::nullopt); },
                         [this, address](const std::string& cause) { hear(address, cause); }});
    }
  }

  /// A worker that some master has accepted stays, since it may have work.
  void require_same_secret() {
    const std::scoped_lock lock(mutex_);
    if (accepted_) return;
    for (const auto& [address, cause] : causes_) masters_.require_same_secret(address, *cause);
  }

 private:
  void hear(const std::string& address, const std::optional<std::string>& cause) {
    const std::scoped_lock lock(mutex_);
    const bool known_down = causes_[address].has_value();
    causes_[address] = cause;
    accepted_ = accepted_ || !cause;
    if (!cause) {
      watcher_.notice("joined the master " + address);
    } else if (!known_down) {
      watcher_.notice(fmt::format("waiting for the master {} ({})", address, *cause));
    }
  }

  const Masters& masters_;
  ApplicationWatcher& watcher_;
  std::mutex mutex_;
  std::map<std::string, std::optional<std::string>> causes_;  // Why each does not answer.
  bool accepted_ = false;
  std::list<Line> lines_;
};

Share share_of(const WorkerOptions& options) {
  const std::uint64_t has = machine_memory();
  if (options.memory > has) {
    throw InputError(fmt::format("a worker cannot offer {} MB: this machine has {} MB",
                                 options.memory / mebibyte, has / mebibyte));
  }
  const Share total{.cores = options.cores > 0 ? options.cores : machine_cores(),
                    .memory = options.memory > 0 ? options.memory : has / 4 * 3};
  require_enough_to_start(total.memory, "a worker's executors");
  return total;
}

}  // namespace
}  // namespace detail::standalone

void run_worker(const WorkerOptions& options, ApplicationWatcher& watcher) {
  using namespace detail;
  using namespace detail::standalone;
  const Share total = share_of(options);
  Premises premises{.masters = Masters(options.masters), .command = options.command};
  premises.host = options.host.empty() ? premises.masters.own_host() : options.host;
  const std::string root = options.folder.empty() ? temporary_root() : options.folder;
  const Staging folder(std::filesystem::absolute(root) /
                       ("hibana-worker-" + random_token().substr(0, 12)));
  premises.folder = folder.path();

  Membership membership(premises.masters, watcher);
  KeptDrivers drivers(premises);
  // An executor whose driver is silent leaves by itself, when the application's settings say so.
  Access access = premises.masters.access;
  access.patience = 120;
  const auto server = listen(premises.host, access, [&](Call call, Connection& connection) {
    if (call == Call::cluster) attend(premises, drivers, connection);
  });
  watcher.notice(fmt::format("offering {} and {} MB at {}", counted(total.cores, "core"),
                             total.memory / mebibyte, server->address()));
  if (premises.host == loopback) {
    watcher.notice("no other machine can call it there; for those, give the master's real address");
  }
  premises.room.open(server->address(), total, [&](const Offer& offer) { membership.tell(offer); });
  while (true) {
    rest({}, 0.25);
    membership.require_same_secret();
  }
}

}  // namespace hibana
