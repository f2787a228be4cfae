#include "hibana/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "hibana/io/staged_outputs.hpp"
#include "hibana/serving.hpp"
#include "history/log_writer.hpp"

namespace hibana {
namespace {

sem_t arrived;
sem_t awaited_arrived;
std::atomic<bool> awaited;
std::atomic<int> received;
std::atomic<pid_t> watched_process;

void pass_on(int signal) {
  std::signal(signal, SIG_DFL);  // A second Ctrl-C does not wait for the tidying.
  if (getpid() != watched_process) {
    std::raise(signal);  // A forked child has no thread to pass it to.
    return;
  }
  received = signal;
  sem_post(awaited.exchange(false) ? &awaited_arrived : &arrived);
}

void wait_for(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) {
  }
}

/// Removing a folder is more than a handler may do, so a thread does it. Executors see the driver
/// go, and follow.
void await_signal() {
  wait_for(arrived);
  const int signal = received;
  detail::end_event_logs(std::string("the driver was stopped by SIG") + sigabbrev_np(signal));
  abandon_staged_outputs();
  std::raise(signal);
  // Process 1 of a container survives a signal that it does not handle.
  _exit(128 + signal);
}

void replace_default(int signal, void (*handler)(int)) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  if (current.sa_handler == SIG_DFL) std::signal(signal, handler);
}

}  // namespace

void clean_up_on_signals() {
  static std::once_flag once;
  std::call_once(once, [] {
    sem_init(&arrived, 0, 0);
    sem_init(&awaited_arrived, 0, 0);
    watched_process = getpid();
    std::thread(await_signal).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) replace_default(signal, pass_on);
    replace_default(SIGXFSZ, SIG_IGN);
  });
}

void wait_for_signal(FunctionRef<void()> ready) {
  clean_up_on_signals();
  awaited = true;
  ready();
  wait_for(awaited_arrived);
}

}  // namespace hibana
