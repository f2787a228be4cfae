#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "command_line.hpp"
#include "commands.hpp"
#include "hibana/errors.hpp"
#include "hibana/node.hpp"
#include "hibana/serving.hpp"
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

/// Returns once the executors have stopped, so that they print nothing after the outcome. It
/// leaves the live page in `kept` if that is to outlast them.
Outcome carry_out(const Request& request, Report* report, std::shared_ptr<ServedPage>& kept) {
  Invocation invocation(request.flags, report);
  if (const auto page = live_page(invocation.context())) tell("note", page->directions());
  kept = page_to_keep(invocation.context());
  try {
    request.command->run(invocation);
    invocation.finish();
  } catch (const ClosedPipe&) {
    // That is no failure, but `| head` must not pass a check.
    if (!invocation.failed_check()) return {};
  } catch (const std::exception& error) {
    note_failure(invocation.context(), error.what());
    throw;
  }
  if (const auto& check = invocation.failed_check()) {
    note_failure(invocation.context(), "check failed: " + *check);
  }
  return {invocation.stopwatch().report(), invocation.failed_check()};
}

int run(int argc, char** argv, std::shared_ptr<ServedPage>& kept) {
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
      const auto report =
          request->flags.report ? std::make_unique<Report>(request->flags) : nullptr;
      const auto [timings, failed_check] = carry_out(*request, report.get(), kept);
      if (failed_check) tell("error", "check failed: " + *failed_check);
      if (report) report->write(timings, failed_check);
      if (request->flags.timings && !timings.empty()) std::fprintf(stderr, "%s\n", timings.c_str());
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
  std::shared_ptr<hibana::ServedPage> kept;
  const int status = hibana::cli::run(argc, argv, kept);
  if (kept) {
    hibana::wait_for_signal(
        [] { hibana::cli::tell("note", "the run is over; its page stays until Ctrl-C"); });
  }
  return status;
}
