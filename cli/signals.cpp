#include "signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "hibana/io/staged_outputs.hpp"

namespace hibana::cli {
namespace {

sem_t arrived;
std::atomic<int> received;

void pass_on(int signal) {
  received = signal;
  sem_post(&arrived);
}

/// Removing a folder is more than a handler may do, so a thread does it.
void await_signal() {
  while (sem_wait(&arrived) != 0) {
  }
  const int signal = received;
  std::signal(signal, SIG_DFL);
  abandon_staged_outputs();
  std::raise(signal);
  // Process 1 of a container survives a signal that it does not handle.
  std::_Exit(128 + signal);
}

}  // namespace

void clean_up_on_signals() {
  sem_init(&arrived, 0, 0);
  std::thread(await_signal).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the caller ignores, as `nohup` does, stays ignored.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, pass_on);
  }
}

}  // namespace hibana::cli
