#include "cluster/ticket.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <atomic>
#include <csignal>
#include <memory>

#include "cluster/descriptor.hpp"
#include "hibana/executor_command.hpp"

namespace hibana::detail {
namespace {

constexpr const char* ticket_variable = "HIBANA_TICKET";

std::atomic<std::shared_ptr<const Words>>& chosen_command() {
  static std::atomic<std::shared_ptr<const Words>> command;
  return command;
}

/// Whether `main` checks for the executor's role. If not, a child would only be one more driver.
std::atomic<bool>& role_checked() {
  static std::atomic<bool> checked = false;
  return checked;
}

std::optional<Ticket> read_ticket(int input) {
  std::string bytes(chunk_size, '\0');
  const auto size = TEMP_FAILURE_RETRY(read(input, bytes.data(), bytes.size()));
  if (size <= 0) return std::nullopt;
  bytes.resize(size);
  prctl(PR_SET_NAME, "hibana-executor");
  prctl(PR_SET_PDEATHSIG, SIGCONT);  // Frozen, it could not see the driver go.
  Reader in({std::move(bytes)});
  return decode<Ticket>(in);
}

}  // namespace

Words chosen_executor_command() {
  if (const auto chosen = chosen_command().load()) return *chosen;
  if (role_checked()) return {};
  throw JobError(
      "executor processes need main to begin with hibana::run or hibana::serve_if_executor");
}

std::string bytes_of(const Ticket& ticket) {
  Writer out;
  encode(out, ticket);
  return std::move(out).finish().front();
}

void leave_ticket(const Ticket& ticket, const std::string& path, Words& environment) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
  const std::string bytes = bytes_of(ticket);
  if (write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw JobError(path + ": cannot write; make room, or choose another hibana.staging.dir");
  }
  set_variable(environment, ticket_variable, path);
}

std::optional<Ticket> ticket_of_this_process(int argc, char** argv) {
  role_checked() = true;
  if (argc != 2 || argv[1] != executor_flag) return std::nullopt;
  const std::string path = variable(ticket_variable);
  if (path.empty()) return read_ticket(STDIN_FILENO);
  unsetenv(ticket_variable);  // A task may start an application of its own.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  auto ticket = read_ticket(file.get());
  if (!ticket) throw JobError(path + ": the ticket is empty");
  unlink(path.c_str());
  return ticket;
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
