#include "engine/executor/worker_pool.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "hibana/errors.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::python {
namespace {

[[noreturn]] void fail_to_start(int error) {
  throw JobError("cannot start a Python worker: " + std::generic_category().message(error));
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// In a group of its own, it does not hear Ctrl-C, and one signal ends all that it has started.
int spawn(pid_t& process, WorkerCommand& command, int input) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const auto words = pointers_to(command.words);
  const auto environment = pointers_to(command.environment);
  const int error =
      posix_spawn(&process, words.front(), &files, &attributes, words.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/// Leaves the process unreaped, so that its number cannot pass to another.
bool peek_at_end(pid_t process, siginfo_t& end) {
  return waitid(P_PID, process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

}  // namespace

Worker::Worker(WorkerCommand command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  socket_ = ends[0];
  const timeval patience{.tv_sec = 0, .tv_usec = 20'000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(socket_, SOL_SOCKET, option, &patience, sizeof patience);
  }
  const int error = spawn(process_, command, ends[1]);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    fail_to_start(error);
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

std::unique_ptr<Worker> WorkerPool::take() {
  std::unique_lock lock(mutex_);
  while (!idle_.empty()) {
    auto worker = std::move(idle_.back());
    idle_.pop_back();
    if (!worker->has_ended()) return worker;
  }
  lock.unlock();
  return std::make_unique<Worker>(command_);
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
  hibana::encode(out, workers.pool->command());
}

hibana::python::Workers hibana::Codec<hibana::python::Workers>::decode(Reader& in) {
  auto command = hibana::decode<python::WorkerCommand>(in);
  static const auto pool = std::make_shared<python::WorkerPool>(std::move(command));
  return {pool};
}
