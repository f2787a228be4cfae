#include "cluster/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <thread>
#include <utility>

#include "cluster/descriptor.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::detail {
namespace {

[[noreturn]] void fail_to_run(const Execution& command, int error) {
  throw JobError(fmt::format("cannot run {}: {}", command.words.front(),
                             std::generic_category().message(error)));
}

Descriptor file_in_memory() { return {memfd_create("hibana", MFD_CLOEXEC), "a file in memory"}; }

std::string content_of(const Descriptor& file) {
  std::string bytes(lseek(file.get(), 0, SEEK_END), '\0');
  bytes.resize(std::max<ssize_t>(pread(file.get(), bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

}  // namespace

Words current_environment() {
  Words variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    variables.emplace_back(*entry);
  }
  return variables;
}

void set_variable(Words& environment, std::string_view name, std::string_view value) {
  const std::string start = fmt::format("{}=", name);
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(start); });
  environment.push_back(start + std::string(value));
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Words shell_script(std::string_view script, const Words& arguments) {
  Words words{"/bin/sh", "-c", std::string(script), "hibana"};
  words.append_range(arguments);
  return words;
}

pid_t spawn(const Execution& command) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const auto [to, from] :
       std::views::enumerate(std::array{command.input, command.output, command.errors})) {
    if (from == no_stream) {
      posix_spawn_file_actions_addopen(&files, static_cast<int>(to), "/dev/null", O_RDWR, 0);
    } else if (from != to) {
      posix_spawn_file_actions_adddup2(&files, from, static_cast<int>(to));
    }
  }
  if (!command.inherits_files) posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           command.detached ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, command.program.c_str(), &files, &attributes,
                   pointers_to(command.words).data(), pointers_to(command.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail_to_run(command, error);
  return process;
}

int exit_status_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Captured capture(Execution command) {
  const Descriptor output = file_in_memory();
  const Descriptor errors = file_in_memory();
  command.output = output.get();
  command.errors = errors.get();
  const pid_t process = spawn(command);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  return {exit_status_of(status), content_of(output), on_one_line(content_of(errors))};
}

std::string on_one_line(std::string_view lines) {
  std::string joined;
  for (const auto line : lines | std::views::split('\n')) {
    if (!line.empty()) joined.append(joined.empty() ? "" : "; ").append(std::string_view(line));
  }
  return joined;
}

Child::Child(Execution command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_to_run(command, errno);
  }
  lifeline_ = ends[0];
  const Descriptor theirs(command.input = ends[1], "a socket");
  try {
    process_ = spawn(command);
  } catch (...) {
    dismiss();
    throw;
  }
}

Child::~Child() {
  constexpr double grace_seconds = 2;
  dismiss();
  for (const Stopwatch waited; !status();) {
    if (waited.seconds() > grace_seconds) kill();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void Child::tell(std::string_view bytes) const {
  send(lifeline_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Child::dismiss() {
  if (lifeline_ < 0) return;
  shutdown(lifeline_, SHUT_RDWR);  // A process that the parent forked may hold a copy.
  close(std::exchange(lifeline_, -1));
}

void Child::kill() {
  if (!status()) ::kill(process_, SIGKILL);
}

std::optional<int> Child::status() {
  if (int status = 0; !status_ && waitpid(process_, &status, WNOHANG) != 0) status_ = status;
  return status_;
}

}  // namespace hibana::detail
