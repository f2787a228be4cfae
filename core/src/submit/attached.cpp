#include "submit/attached.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ranges>
#include <system_error>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr std::array endings{SIGINT, SIGTERM, SIGHUP};

std::atomic<pid_t> child;

// The terminal's Ctrl-C has reached the child too, and a second would cut its tidying short.
void pass_on(int signal, siginfo_t* origin, void* /*context*/) {
  if (signal != SIGINT || origin->si_code != SI_KERNEL) kill(child, signal);
}

}  // namespace

int run_attached(const Execution& command) {
  const auto words = pointers_to(command.words);
  const auto environment = pointers_to(command.environment);
  const std::string excuse = "hibana: error: cannot run " + command.program + '\n';
  const pid_t parent = getpid();
  const pid_t process = fork();  // `posix_spawn` cannot tie a child's life to its parent's.
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) execve(command.program.c_str(), words.data(), environment.data());
    std::ignore = write(STDERR_FILENO, excuse.data(), excuse.size());
    _exit(126);
  }
  if (process < 0) {
    throw JobError("cannot start the driver: " + std::generic_category().message(errno));
  }

  child = process;
  struct sigaction passing{};
  passing.sa_sigaction = pass_on;
  passing.sa_flags = SA_SIGINFO;
  std::array<struct sigaction, endings.size()> before{};
  for (const auto [signal, old] : std::views::zip(endings, before))
    sigaction(signal, &passing, &old);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  for (const auto [signal, old] : std::views::zip(endings, before))
    sigaction(signal, &old, nullptr);
  return exit_status_of(status);
}

}  // namespace hibana::detail
