#include "operators/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

void close_end(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

[[noreturn]] void fail(std::string_view what, int error) {
  throw JobError(fmt::format("pipe cannot {}: {}", what, std::system_category().message(error)));
}

/// Returns 0 or an error number.
int spawn(pid_t& process, std::vector<std::string>& words, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&files, streams.at(stream), stream);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, 3);
  // It has a process group to itself, and none of the executor's ways with signals.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const int error =
      posix_spawnp(&process, arguments.front(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

Subprocess::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("connect to its command", errno);
  reading = ends[0];
  writing = ends[1];
}

Subprocess::Pipe::~Pipe() {
  close_end(reading);
  close_end(writing);
}

Subprocess::Subprocess(std::vector<std::string> words) : name_(words.front()), buffer_(1U << 16U) {
  if (const int error =
          spawn(process_, words, {input_.reading, output_.writing, errors_.writing})) {
    fail(fmt::format("start \"{}\"", name_), error);
  }
  close_end(output_.writing);
  close_end(errors_.writing);
  fcntl(input_.writing, F_SETFL, O_NONBLOCK);
}

Subprocess::~Subprocess() {
  if (status_) return;
  kill(-process_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

bool Subprocess::feed(std::string_view input, Receive receive) {
  while (!input.empty() && !ended()) exchange(input, receive);
  return !status_;
}

void Subprocess::finish(Receive receive) {
  close_end(input_.writing);
  for (std::string_view nothing; !ended();) exchange(nothing, receive);
  if (*status_ == 0) return;
  last_errors_.erase(last_errors_.find_last_not_of(" \r\n") + 1);
  throw JobError(fmt::format("the command \"{}\" of a pipe {} {}{}{}", name_,
                             WIFSIGNALED(*status_) ? "was killed by signal" : "exited with status",
                             WIFSIGNALED(*status_) ? WTERMSIG(*status_) : WEXITSTATUS(*status_),
                             last_errors_.empty() ? "" : ": ", last_errors_));
}

void Subprocess::exchange(std::string_view& input, Receive receive) {
  std::array<pollfd, 3> watched{{{.fd = input.empty() ? -1 : input_.writing, .events = POLLOUT},
                                 {.fd = output_.reading, .events = POLLIN},
                                 {.fd = errors_.reading, .events = POLLIN}}};
  const bool exiting = output_.reading < 0 && errors_.reading < 0;
  if (poll(watched.data(), watched.size(), exiting ? 1 : 50) < 0 && errno != EINTR) {
    fail("wait for its command", errno);
  }
  const auto read_from = [&](Pipe& pipe, const pollfd& watch) -> std::string_view {
    if (watch.revents == 0) return {};
    const ssize_t size = TEMP_FAILURE_RETRY(read(pipe.reading, buffer_.data(), buffer_.size()));
    if (size < 0) fail("read from its command", errno);
    if (size == 0) close_end(pipe.reading);
    return {buffer_.data(), static_cast<std::size_t>(size)};
  };
  if (watched[0].revents != 0) {
    const ssize_t size = write(input_.writing, input.data(), input.size());
    if (size < 0 && errno != EAGAIN && errno != EINTR) fail("write to its command", errno);
    if (size > 0) input.remove_prefix(size);
  }
  constexpr std::size_t errors_kept = 1000;
  last_errors_ += read_from(errors_, watched[2]);
  if (last_errors_.size() > errors_kept) last_errors_.erase(0, last_errors_.size() - errors_kept);
  receive(read_from(output_, watched[1]));
}

bool Subprocess::ended() {
  if (status_ || output_.reading >= 0 || errors_.reading >= 0) return status_.has_value();
  int status = 0;
  const pid_t found = waitpid(process_, &status, WNOHANG);
  if (found != 0) status_ = status;
  if (found < 0) fail("learn how its command ended", errno);
  return status_.has_value();
}

}  // namespace hibana::detail
