// The life of a process that is an executor.

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <thread>

#include "cluster/remote_sweeper.hpp"
#include "cluster/rpc_transport.hpp"
#include "cluster/secret.hpp"
#include "cluster/staging.hpp"
#include "cluster/ticket.hpp"
#include "hibana/context.hpp"
#include "hibana/io/escape.hpp"
#include "loop/checkpoint_files.hpp"
#include "nodes/node_files.hpp"
#include "storage/schemes.hpp"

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

/// A path that the driver sees may well be missing here.
void explain_missing_file(Report& report) {
  auto* task = std::get_if<TaskReport>(&report);
  if (task == nullptr || !task->failure || served_driver_folder().empty()) return;
  std::string& message = task->failure->message;
  if (!message.contains(std::generic_category().message(ENOENT))) return;
  message += fmt::format(" (on {}; give a URL, or a path that the driver and all nodes share)",
                         this_host());
}

/// Ends the process at once: running tasks have no one left to report to.
[[noreturn]] void leave() {
  std::fflush(stdout);
  _exit(0);
}

/// With no driver to tell, only standard error is left.
[[noreturn]] void fail_to_join(std::string_view cause) {
  const std::string text = fmt::format("an executor on {} cannot join: {}", this_host(), cause);
  std::fputs(fmt::format("hibana: {}\n", escape_for_terminal(text)).c_str(), stderr);
  _exit(1);
}

/// `TMPDIR` may have come from the driver's host, and mean nothing on this one.
void forget_foreign_temporary_folder() {
  if (std::error_code absent; !std::filesystem::is_directory(temporary_root(), absent)) {
    unsetenv("TMPDIR");
  }
}

/// Until the connection ends. Returns whether anything came. What is thrown here ends the process
/// as a crash, since the driver must not go on hearing from an executor that no longer listens.
bool obey_orders(Connection& driver, Executor& executor, RpcTransport& transport,
                 FunctionRef<void(Report)> report) noexcept {
  OrderDecoder orders;
  bool heard = false;
  while (auto message = driver.receive()) {
    heard = true;
    auto decoded = orders.decode(std::move(*message));
    if (const auto* order = std::get_if<Order>(&decoded)) {
      executor.obey(*order);
    } else if (const auto* addresses = std::get_if<Addresses>(&decoded)) {
      transport.introduce(*addresses);
    } else {
      report(std::get<TaskReport>(std::move(decoded)));
    }
  }
  return heard;
}

[[noreturn]] void serve(Ticket ticket) {
  adopt_storage(std::move(ticket.storage));
  reach_driver_folder(ticket);
  forget_foreign_temporary_folder();
  std::string& spill_folder = ticket.config.spill_folder;
  if (spill_folder.empty()) spill_folder = temporary_root();

  // On another host, a dismissal looks like a broken link, after which the others still need the
  // checkpoints. There they lie in the staging folder, which has a sweeper of its own.
  const bool beside_driver = !ticket.access.encrypted();
  if (served_driver_folder().empty() || has_lifeline()) {
    std::thread([beside_driver, checkpoints = ticket.config.checkpoint_folder] {
      wait_for_dismissal();
      if (beside_driver) delete_checkpoints_for_good(checkpoints);
      leave();
    }).detach();
  }

  const auto driver = connect(ticket.driver_address, ticket.access, Call::join);
  std::mutex sending;
  const auto send = [&](Chunks message) {
    const std::scoped_lock lock(sending);
    return driver->send(std::move(message));
  };
  const auto report = [&](Report news) {
    explain_missing_file(news);
    send(encode_report(std::move(news)));
  };
  RpcTransport transport(ticket.access);
  Executor executor(ticket.config, &transport, report);
  const std::string host = beside_driver ? loopback : host_towards(ticket.driver_address);
  const auto server = listen(host, ticket.access, [&](Call call, Connection& connection) {
    RpcTransport::answer(call, connection, executor);
  });

  send(write_hello({ticket.config.id, build_id(), server->address(), getpid(), this_host()}));
  const std::jthread heart([&] {
    do {
      std::this_thread::sleep_for(std::chrono::duration<double>(ticket.heartbeat_interval));
    } while (send(heartbeat()));
  });
  const bool admitted = obey_orders(*driver, executor, transport, report);
  if (!beside_driver) {
    if (admitted) leave();
    sending.lock();
    fail_to_join(
        fmt::format("calling the driver at {}: {}", ticket.driver_address, driver->cause_of_end()));
  }
  // Only a dismissal deletes the checkpoints. If just this connection broke, others need them.
  while (true) pause();
}

}  // namespace
}  // namespace detail

void serve_if_executor(int argc, char** argv) try {
  detail::sweep_if_asked();
  if (const auto ticket = detail::ticket_of_this_process(argc, argv)) detail::serve(*ticket);
} catch (const Error& error) {
  detail::fail_to_join(error.what());
}

}  // namespace hibana
