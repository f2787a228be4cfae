#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "command_line.hpp"
#include "commands.hpp"
#include "hibana/errors.hpp"
#include "hibana/node.hpp"
#include "hibana/signals.hpp"
#include "invocation.hpp"
#include "program.hpp"
#include "usage/usage.hpp"

namespace hibana::cli {
namespace {

enum Status : std::uint8_t { done = 0, job_failed = 1, bad_input = 2, check_failed = 3 };

struct Outcome {
  std::string timings;
  std::optional<std::string> failed_check;
};

/// Returns once the executors have stopped, so that they print nothing after the outcome.
Outcome carry_out(const Request& request) {
  Invocation invocation(request.flags);
  try {
    request.command->run(invocation);
    invocation.finish();
  } catch (const ClosedPipe&) {
    if (!invocation.failed_check()) throw;  // `| head` must not pass a check.
  }
  return {invocation.stopwatch().report(), invocation.failed_check()};
}

int run(int argc, char** argv) {
  try {
    if (argc > 1 && argv[1] == std::string_view("node")) become_node({argv + 2, argv + argc});
    const Commands commands = all_commands();
    const Programs programs = all_programs();
    if (argc > 1 && argv[1] == std::string_view("complete")) {  // as a shell asks, at each Tab
      std::fputs(completions(usage_of(commands, programs), {argv + 2, argv + argc}).c_str(),
                 stdout);
      return done;
    }
    const auto request = parse_command_line(argc, argv, commands, programs);
    if (request && request->program != nullptr) return request->program->run();
    if (request) {
      const auto [timings, failed_check] = carry_out(*request);
      if (failed_check) tell("error", "check failed: " + *failed_check);
      if (request->flags.timings) std::fprintf(stderr, "%s\n", timings.c_str());
      if (failed_check) return check_failed;
    }
    return done;
  } catch (const ClosedPipe&) {
    return done;
  } catch (const InputError& error) {
    tell("error", error.what());
    return bad_input;
  } catch (const std::bad_alloc&) {
    tell("error", "out of memory");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return job_failed;
}

}  // namespace
}  // namespace hibana::cli

int main(int argc, char** argv) {
  hibana::serve_if_executor(argc, argv);
  // A closed pipe becomes a failed write, after which all is cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  hibana::clean_up_on_signals();
  return hibana::cli::run(argc, argv);
}
