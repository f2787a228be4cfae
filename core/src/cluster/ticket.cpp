#include "cluster/ticket.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <atomic>
#include <csignal>
#include <memory>

#include "cluster/descriptor.hpp"
#include "cluster/secret.hpp"
#include "hibana/executor_command.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "serial/checked.hpp"

namespace hibana::detail {
namespace {

constexpr const char* ticket_variable = "HIBANA_TICKET";
constexpr const char* id_variable = "HIBANA_EXECUTOR_ID";
/// It stands for the form of `TicketHead`, of a bundle and of the calls for files.
constexpr std::string_view ticket_format = "hibana ticket 1\n";

std::atomic<std::shared_ptr<const Words>>& chosen_command() {
  static std::atomic<std::shared_ptr<const Words>> command;
  return command;
}

/// Whether `main` checks for the executor's role. If not, a child would only be one more driver.
std::atomic<bool>& role_checked() {
  static std::atomic<bool> checked = false;
  return checked;
}

/// At the head.
Reader reader_of(std::string_view bytes) {
  if (!bytes.starts_with(ticket_format)) {
    throw InputError("the ticket is not of this release of Hibana; install the driver's here");
  }
  Writer rest;
  rest.write(bytes.data() + ticket_format.size(), bytes.size() - ticket_format.size());
  return Reader(std::move(rest).finish());
}

Ticket take_ticket(std::string_view bytes) {
  Reader in = reader_of(bytes);
  const auto head = decode_checked<TicketHead>(in, "the ticket");
  if (is_url(head.driver_folder) && head.build_id != build_id()) {
    throw InputError("its hibana package is another build than the driver's; install the same one");
  }
  prctl(PR_SET_NAME, "hibana-executor");
  // Frozen, it could not see the driver go.
  if (!is_url(head.driver_folder)) prctl(PR_SET_PDEATHSIG, SIGCONT);
  return decode_checked<Ticket>(in, "the ticket");
}

std::optional<Ticket> ticket_from_input() {
  std::string bytes(chunk_size, '\0');
  const auto size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes.data(), bytes.size()));
  if (size <= 0) return std::nullopt;
  return take_ticket({bytes.data(), static_cast<std::size_t>(size)});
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
  encode(out, TicketHead{build_id(), ticket.driver_address, ticket.access, ticket.driver_folder});
  encode(out, ticket);
  return fmt::format("{}{}", ticket_format, fmt::join(std::move(out).finish(), ""));
}

TicketHead head_of_ticket(std::string_view bytes) {
  Reader in = reader_of(bytes);
  return decode_checked<TicketHead>(in, "the ticket");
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
  if (path.empty()) return ticket_from_input();
  Ticket ticket = take_ticket(read_whole_file(path));
  if (const std::string id = variable(id_variable); id.empty()) {
    unlink(path.c_str());
  } else {
    ticket.config.id = std::atoi(id.c_str());
  }
  // A task may start an application of its own.
  for (const char* name : {ticket_variable, id_variable}) unsetenv(name);
  return ticket;
}

bool has_lifeline() {
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_SEQPACKET;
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
