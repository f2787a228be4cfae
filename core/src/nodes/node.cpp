#include "hibana/node.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "cluster/secret.hpp"
#include "cluster/shipping.hpp"
#include "cluster/staging.hpp"
#include "cluster/ticket.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "io/disk.hpp"
#include "kubernetes/upload.hpp"
#include "nodes/bundle_cache.hpp"
#include "nodes/file_client.hpp"

namespace hibana {
namespace detail {
namespace {

std::string new_folder() {
  std::string path = temporary_root() + "/hibana-bundle-XXXXXX";
  if (mkdtemp(path.data()) != nullptr) return path;
  throw JobError(fmt::format("{}: cannot write: {}; set TMPDIR", temporary_root(),
                             std::generic_category().message(errno)));
}

std::string fetch_bundle(const TicketHead& ticket, const std::string& cache) {
  FileClient driver(ticket.driver_address, ticket.access);
  const std::string url = ticket.driver_folder + "/bundle";
  const auto fetch = [&](const std::string& to) { driver.download({url, true}, to); };
  const bool is_this_program = ticket.build_id == build_id();
  if (!is_this_program && !cache.empty()) {
    return cached_bundle(cache, driver.ask({FileRequest::Kind::digest}).text, fetch);
  }
  std::string folder = new_folder();
  if (is_this_program) {
    for (const FileFacts& part : driver.list(url)) {
      if (!part.folder) driver.download(part, join_path(folder, base_name(part.path)));
    }
  } else {
    fetch(folder);
  }
  return folder;
}

std::string unpack(const std::string& archive) {
  std::string folder = new_folder();
  const std::string file = is_url(archive) ? folder + "/archive" : archive;
  if (is_url(archive)) copy_whole_file(archive, file);
  const Captured done =
      capture({.words = {"tar", "--force-local", "--no-same-owner", "-xf", file, "-C", folder}});
  if (done.status != 0) throw InputError(fmt::format("cannot unpack {}: {}", archive, done.errors));
  if (is_url(archive)) remove_tree(file);
  return folder;
}

[[noreturn]] void run_bundle(const std::string& folder, const Words& arguments) {
  Words words{"/bin/sh", folder + "/run"};
  words.append_range(arguments);
  Words environment = current_environment();
  set_variable(environment, "HIBANA_COMMAND", this_program());
  std::signal(SIGPIPE, SIG_DFL);  // A library may have had it ignored, which `exec` would keep.
  execve(words.front().c_str(), pointers_to(words).data(), pointers_to(environment).data());
  throw JobError("cannot run /bin/sh: " + std::generic_category().message(errno));
}

}  // namespace
}  // namespace detail

void become_node(const std::vector<std::string>& arguments) {
  using namespace detail;
  if (arguments.size() == 2 && arguments[0] == "--archive") run_bundle(unpack(arguments[1]), {});
  if (arguments.size() == 2 && arguments[0] == "--upload") {
    run_bundle(unpack(kubernetes::take_upload(read_whole_file(arguments[1]))), {});
  }
  if (arguments.size() != 1 && (arguments.size() != 3 || arguments[1] != "--cache")) {
    throw InputError("node takes TICKET_FILE [--cache FOLDER], or --archive PATH");
  }
  const std::string ticket = absolute_path(arguments[0]);
  const std::string cache = arguments.size() == 3 ? absolute_path(arguments[2]) : "";
  run_bundle(fetch_bundle(head_of_ticket(read_whole_file(ticket)), cache), {ticket});
}

}  // namespace hibana
