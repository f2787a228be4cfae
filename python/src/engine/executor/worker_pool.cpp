#include "engine/executor/worker_pool.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "cluster/descriptor.hpp"
#include "cluster/process.hpp"
#include "engine/wire.hpp"
#include "hibana/errors.hpp"
#include "hibana/stopwatch.hpp"
#include "storage/schemes.hpp"

namespace hibana::python {
namespace {

using detail::Words;

Words& worker_words() {
  static Words words;
  return words;
}

/// They may hold secrets, so they stay out of the worker's environment.
void send_storage_settings(int socket) {
  std::string bytes;
  for (const auto& [key, value] : detail::storage_for_executors()) {
    bytes += key + '\0' + value + '\0';
  }
  Wire(socket).send({.kind = Message::Kind::storage}, bytes);
}

/// Leaves the process unreaped, so that its number cannot pass to another.
bool peek_at_end(pid_t process, siginfo_t& end) {
  return waitid(P_PID, process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

}  // namespace

void set_worker_words(Words words) { worker_words() = std::move(words); }

// In a group of its own, it does not hear Ctrl-C, and one signal ends all that it has started.
Worker::Worker(const Words& words, const Words& environment) {
  std::array ends{-1, -1};
  std::ignore = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  const detail::Descriptor theirs(ends[1], "cannot start a Python worker");
  socket_ = ends[0];
  const timeval patience{.tv_sec = 0, .tv_usec = 20'000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(socket_, SOL_SOCKET, option, &patience, sizeof patience);
  }
  try {
    send_storage_settings(socket_);
    process_ = detail::spawn({.words = words,
                              .environment = environment,
                              .input = theirs.get(),
                              .inherits_files = false});
  } catch (...) {
    close(socket_);
    throw;
  }
}

Worker::~Worker() {
  kill(-process_, SIGKILL);
  kill(process_, SIGKILL);  // It may have left its group.
  close(socket_);
  TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

bool Worker::has_ended() const {
  siginfo_t end{};
  return peek_at_end(process_, end);
}

std::string Worker::fate() const {
  siginfo_t end{};
  for (const Stopwatch waited; !peek_at_end(process_, end);) {
    if (waited.seconds() > 1) return "closed its connection";
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (end.si_code != CLD_KILLED && end.si_code != CLD_DUMPED) {
    return fmt::format("exited with status {}", end.si_status);
  }
  return fmt::format("was ended by signal {} ({})", end.si_status, strsignal(end.si_status));
}

WorkerPool::WorkerPool(WorkerCommand command)
    : command_(std::move(command)), environment_(detail::current_environment()) {
  for (const std::string_view entry : command_.environment) {
    const auto equals = entry.find('=');
    detail::set_variable(environment_, entry.substr(0, equals), entry.substr(equals + 1));
  }
}

std::unique_ptr<Worker> WorkerPool::take() {
  std::unique_lock lock(mutex_);
  while (!idle_.empty()) {
    auto worker = std::move(idle_.back());
    idle_.pop_back();
    if (!worker->has_ended()) return worker;
  }
  lock.unlock();
  return std::make_unique<Worker>(command_.words, environment_);
}

void WorkerPool::give_back(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  if (!closed_) idle_.push_back(std::move(worker));
}

void WorkerPool::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  idle_.clear();
}

}  // namespace hibana::python

void hibana::Codec<hibana::python::Workers>::encode(Writer& out, const python::Workers& workers) {
  hibana::encode(out, workers.pool->command().environment);
}

hibana::python::Workers hibana::Codec<hibana::python::Workers>::decode(Reader& in) {
  python::WorkerCommand command{python::worker_words(), hibana::decode<python::Words>(in)};
  static const auto pool = std::make_shared<python::WorkerPool>(std::move(command));
  return {pool};
}
