#include "nodes/node_files.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "cluster/ticket.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/resource_manager.hpp"
#include "io/disk.hpp"
#include "nodes/driver_folder.hpp"
#include "nodes/file_client.hpp"
#include "storage/local.hpp"
#include "storage/schemes.hpp"

namespace hibana {
namespace detail {
namespace {

struct FolderLink {
  std::string driver_folder;
  std::shared_ptr<FileClient> client;  // Null unless that is a URL.
  std::shared_ptr<void> mounted;
  /// The bundle's script has made it, and has put its `lib` on the loader's path.
  std::string own_folder;
  std::mutex downloading;
  std::set<std::string> copied;

  [[nodiscard]] std::string copy_of(const std::string& url) const {
    return own_folder + "/driver" + url.substr(driver_folder.size());
  }
};

FolderLink& link_to_driver() {
  static auto* const only = new FolderLink;  // A task may outlast `main`.
  return *only;
}

/// So that a long search among models does not fill the node's disk.
void drop_copies_of_what_is_gone(FolderLink& link) {
  std::erase_if(link.copied, [&](const std::string& url) {
    const bool gone = !link.client->look(url);
    if (gone) remove_tree(link.copy_of(url));
    return gone;
  });
}

}  // namespace

void reach_driver_folder(const Ticket& ticket) {
  link_to_driver().driver_folder = ticket.driver_folder;
  if (!is_url(ticket.driver_folder)) return;
  link_to_driver().own_folder = variable("HIBANA_NODE_FOLDER");
  if (link_to_driver().own_folder.empty()) throw JobError("it was not started by its bundle");
  link_to_driver().client = std::make_shared<FileClient>(ticket.driver_address, ticket.access);
  link_to_driver().mounted = mount(ticket.driver_folder, link_to_driver().client);
}

std::string served_driver_folder() {
  return link_to_driver().client ? link_to_driver().driver_folder : "";
}

bool fetch_library(const std::string& name) {
  if (!link_to_driver().client) return false;
  const std::string url = fmt::format("{}/libraries/{}", link_to_driver().driver_folder, name);
  link_to_driver().client->ask({FileRequest::Kind::library, url});
  const std::scoped_lock lock(link_to_driver().downloading);
  link_to_driver().client->download({.path = url, .folder = true},
                                    link_to_driver().own_folder + "/lib");
  return true;
}

}  // namespace detail

std::string local_copy(const std::string& path) {
  detail::FolderLink& link = detail::link_to_driver();
  if (!link.client || url_root(path) != link.driver_folder) {
    return detail::DriverFolder::path_among_all(path);
  }
  const std::scoped_lock lock(link.downloading);
  if (const auto facts = link.client->look(path)) {
    if (link.copied.insert(path).second) drop_copies_of_what_is_gone(link);
    detail::local_file_system().make_folder(parent_of(link.copy_of(path)));
    link.client->download(*facts, link.copy_of(path));
  }
  return link.copy_of(path);
}

void lend(const std::string& folder, std::uint64_t identity) {
  detail::DriverFolder::lend_to_all(folder, identity);
}

std::string borrow(const std::string& folder, std::uint64_t identity) {
  const std::string& driver_folder = detail::link_to_driver().driver_folder;
  if (driver_folder.empty()) return folder;
  const std::string lent = detail::lent_path(driver_folder, identity);
  return local_copy(is_folder(lent) ? lent : folder);
}

}  // namespace hibana
