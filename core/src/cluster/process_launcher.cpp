// An executor's standard input is a socket whose other end only the driver holds. The ticket comes
// down it, and it closes when the driver ends, however that happens: so no executor is left behind.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "cluster/launcher.hpp"
#include "hibana/executor_command.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::detail {
namespace {

using Words = std::vector<std::string>;

/// With none, an executor is this same program.
std::atomic<std::shared_ptr<const Words>>& chosen_command() {
  static std::atomic<std::shared_ptr<const Words>> command;
  return command;
}

/// Whether `main` checks for the executor's role. If not, a child would only be one more driver.
std::atomic<bool>& role_checked() {
  static std::atomic<bool> checked = false;
  return checked;
}

[[noreturn]] void fail_to_start(int error) {
  throw JobError("cannot start an executor: " + std::generic_category().message(error));
}

Loss loss_of(int status) {
  if (!WIFSIGNALED(status)) {
    return {fmt::format("its process exited with status {}", WEXITSTATUS(status)), true};
  }
  const int signal = WTERMSIG(status);
  return {fmt::format("its process was ended by signal {} ({})", signal, strsignal(signal)),
          !std::ranges::contains(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP}, signal)};
}

class Child {
 public:
  explicit Child(const Ticket& ticket) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
      fail_to_start(errno);
    lifeline_ = ends[0];
    const int error = spawn(ends[1]);
    close(ends[1]);
    if (error != 0) {
      dismiss();
      fail_to_start(error);
    }
    Writer out;
    encode(out, ticket);
    const std::string bytes = std::move(out).finish().front();
    send(lifeline_, bytes.data(), bytes.size(), MSG_NOSIGNAL);  // If it fails, `fate` says why.
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    constexpr double grace_seconds = 2;
    dismiss();
    for (const Stopwatch waited; !fate();) {
      if (waited.seconds() > grace_seconds) kill();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  void dismiss() {
    if (lifeline_ < 0) return;
    shutdown(lifeline_, SHUT_RDWR);  // A process that the driver forked may hold a copy.
    close(std::exchange(lifeline_, -1));
  }

  void kill() {
    if (!fate()) ::kill(process_, SIGKILL);
  }

  const std::optional<Loss>& fate() {
    if (int status = 0; !fate_ && waitpid(process_, &status, WNOHANG) != 0) fate_ = loss_of(status);
    return fate_;
  }

 private:
  int spawn(int input) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    // In a group of its own, Ctrl-C reaches the driver alone and does not look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const auto chosen = chosen_command().load();
    Words words = chosen ? *chosen : Words{program_invocation_name};
    words.emplace_back(executor_flag);
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int error = posix_spawn(&process_, chosen ? arguments.front() : "/proc/self/exe", &files,
                                  &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
  }

  pid_t process_ = 0;
  int lifeline_ = -1;
  std::optional<Loss> fate_;
};

class ProcessLauncher final : public Launcher {
 public:
  ~ProcessLauncher() override {
    for (auto& [executor, child] : children_) child.dismiss();  // All exit side by side.
  }

  void start(const Ticket& ticket) override {
    const std::scoped_lock lock(mutex_);
    children_.try_emplace(ticket.config.id, ticket);
  }

  void stop(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    children_.at(executor).kill();
    stopped_.push_back(executor);
  }

  void tidy() override {
    const std::scoped_lock lock(mutex_);
    std::erase_if(stopped_, [&](ExecutorId executor) {
      return children_.at(executor).fate() && children_.erase(executor) > 0;
    });
  }

  std::optional<Loss> fate(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    return children_.at(executor).fate();
  }

 private:
  std::mutex mutex_;
  std::map<ExecutorId, Child> children_;
  std::vector<ExecutorId> stopped_;
};

}  // namespace

std::unique_ptr<Launcher> make_process_launcher() {
  if (!role_checked() && !chosen_command().load()) {
    throw JobError(
        "executor processes need main to begin with hibana::run or hibana::serve_if_executor");
  }
  return std::make_unique<ProcessLauncher>();
}

std::optional<Ticket> ticket_of_this_process(int argc, char** argv) {
  role_checked() = true;
  if (argc != 2 || argv[1] != executor_flag) return std::nullopt;
  std::string bytes(chunk_size, '\0');
  const auto size = TEMP_FAILURE_RETRY(recv(STDIN_FILENO, bytes.data(), bytes.size(), 0));
  if (size <= 0) return std::nullopt;
  bytes.resize(size);
  prctl(PR_SET_NAME, "hibana-executor");
  prctl(PR_SET_PDEATHSIG, SIGCONT);  // Frozen, it could not see the driver go.
  Reader in({std::move(bytes)});
  return decode<Ticket>(in);
}

void wait_for_dismissal() {
  char unused = 0;
  TEMP_FAILURE_RETRY(read(STDIN_FILENO, &unused, 1));
}

}  // namespace hibana::detail

void hibana::set_executor_command(std::vector<std::string> command) {
  if (command.empty()) throw InputError("an executor's command needs a program");
  detail::chosen_command() = std::make_shared<const detail::Words>(std::move(command));
}
