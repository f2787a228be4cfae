// The life of a process that is an executor.

#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <thread>

#include "cluster/launcher.hpp"
#include "cluster/rpc_transport.hpp"
#include "cluster/secret.hpp"
#include "hibana/context.hpp"
#include "loop/checkpoint_files.hpp"

namespace hibana {
namespace detail {
namespace {

bool will_not_encode(const Tally& tally) try {
  to_chunks(tally);
  return false;
} catch (...) {
  return true;
}

/// Encoding a result runs users' codecs. If one throws, the task has failed; for a page that goes
/// ahead, the task is still there to catch it.
Chunks encode_report(Report report) {
  try {
    return to_chunks(report);
  } catch (...) {
    auto* task = std::get_if<TaskReport>(&report);
    if (task == nullptr) throw;
    task->result = {};
    std::erase_if(task->tallies, will_not_encode);  // The rest may be other tasks'.
    task->failure = Failure::current("a task's result", task->partition);
    return to_chunks(report);
  }
}

/// Ends the process at once: running tasks have no one left to report to.
[[noreturn]] void leave(const ExecutorConfig& config) {
  delete_checkpoints_for_good(config.checkpoint_folder);
  std::fflush(stdout);
  _exit(0);
}

[[noreturn]] void serve(const Ticket& ticket) {
  std::thread([&] {
    wait_for_dismissal();
    leave(ticket.config);
  }).detach();

  const auto driver = connect(ticket.driver_address, ticket.secret, Call::join);
  std::mutex sending;
  const auto send = [&](Chunks message) {
    const std::scoped_lock lock(sending);
    return driver->send(std::move(message));
  };
  const auto report = [&](Report news) { send(encode_report(std::move(news))); };
  RpcTransport transport(ticket.secret);
  Executor executor(ticket.config, &transport, report);
  const auto server = listen(ticket.secret, [&](Call call, Connection& connection) {
    RpcTransport::answer(call, connection, executor);
  });

  send(write_hello({ticket.config.id, build_id(), server->address(), getpid()}));
  const std::jthread heart([&] {
    do {
      std::this_thread::sleep_for(std::chrono::duration<double>(ticket.heartbeat_interval));
    } while (send(heartbeat()));
  });
  OrderDecoder orders;
  while (auto message = driver->receive()) {
    auto decoded = orders.decode(std::move(*message));
    if (const auto* order = std::get_if<Order>(&decoded)) {
      executor.obey(*order);
    } else if (const auto* addresses = std::get_if<Addresses>(&decoded)) {
      transport.introduce(*addresses);
    } else {
      report(std::get<TaskReport>(std::move(decoded)));
    }
  }
  // Only a dismissal deletes the checkpoints. If just this connection broke, others need them.
  while (true) pause();
}

}  // namespace
}  // namespace detail

void serve_if_executor(int argc, char** argv) {
  if (const auto ticket = detail::ticket_of_this_process(argc, argv)) detail::serve(*ticket);
}

}  // namespace hibana
