#include "yarn/whereabouts.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "hadoop/configuration.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail::yarn {
namespace {

/// `suffix` is a dot and the manager's id, if there are several.
std::string manager_url(const HadoopConfiguration& hadoop, const std::string& suffix) {
  const bool secure = hadoop.get("yarn.http.policy") == "HTTPS_ONLY";
  const std::string host_key = "yarn.resourcemanager.hostname" + suffix;
  std::string address = hadoop.get(
      fmt::format("yarn.resourcemanager.webapp.{}address{}", secure ? "https." : "", suffix),
      secure ? "0.0.0.0:8090" : "0.0.0.0:8088");
  if (address.starts_with("0.0.0.0:")) {
    const std::string host = hadoop.get(host_key);
    if (host.empty()) {
      throw InputError("cannot find YARN's resource manager: " +
                       hadoop.why_unset(host_key, "yarn-site.xml"));
    }
    address.replace(0, address.find(':'), host);
  }
  return (secure ? "https://" : "http://") + address;
}

Words manager_urls(const HadoopConfiguration& hadoop) {
  const Words ids = hadoop.list("yarn.resourcemanager.ha.rm-ids");
  if (ids.empty() || !hadoop.is_true("yarn.resourcemanager.ha.enabled")) {
    return {manager_url(hadoop, "")};
  }
  Words urls;
  for (const std::string& id : ids) urls.push_back(manager_url(hadoop, "." + id));
  return urls;
}

std::string staging_parent(const Settings& settings, const HadoopConfiguration& hadoop) {
  std::string folder = settings.service("hibana.yarn.staging.dir",
                                        fmt::format("/user/{}/.hibanaStaging", hadoop.user()));
  if (folder.starts_with("hdfs:///")) folder.erase(0, folder.find("///") + 2);
  if (folder.starts_with('/')) folder.insert(0, url_root(hadoop.get("fs.defaultFS")));
  if (folder.starts_with("hdfs://")) return folder;
  throw InputError(
      fmt::format("YARN's nodes fetch the program from HDFS, and \"{}\" is not on it; set "
                  "fs.defaultFS in core-site.xml, or hibana.yarn.staging.dir, to an hdfs:// URL",
                  folder));
}

}  // namespace

Whereabouts Whereabouts::of_cluster(const Settings& settings) {
  const auto hadoop = HadoopConfiguration::read(settings.services);
  if (hadoop.client_options().kerberos) {
    throw InputError(
        "--master yarn cannot run on a cluster with Kerberos, since Hibana has no delegation "
        "tokens to give its containers");
  }
  Whereabouts cluster{.managers = manager_urls(hadoop)};
  cluster.staging = staging_parent(settings, hadoop);
  for (const auto& [key, value] : settings.services) {
    if (key.starts_with("hibana.hadoop.") || key.starts_with("hibana.hdfs.")) {
      cluster.storage[key] = value;
    }
  }
  HadoopConfiguration::capture(cluster.storage);
  return cluster;
}

// Records hold this text, so it never changes.
std::string Whereabouts::text() const {
  std::ostringstream out;
  out << std::quoted(id) << ' ' << std::quoted(staging) << ' ' << managers.size() << '\n';
  for (const std::string& url : managers) out << std::quoted(url) << '\n';
  for (const auto& [key, value] : storage) {
    out << std::quoted(key) << ' ' << std::quoted(value) << '\n';
  }
  return std::move(out).str();
}

Whereabouts Whereabouts::from_text(const std::string& text) {
  std::istringstream in(text);
  Whereabouts read;
  std::size_t count = 0;
  in >> std::quoted(read.id) >> std::quoted(read.staging) >> count;
  for (std::string url; read.managers.size() < count && in >> std::quoted(url);) {
    read.managers.push_back(url);
  }
  for (std::string key, value; in >> std::quoted(key) >> std::quoted(value);) {
    read.storage[key] = value;
  }
  // The folder is going to be removed.
  if (read.managers.empty() || read.id.empty() || base_name(read.staging) != read.id) {
    throw InputError("the record of a YARN application is damaged");
  }
  return read;
}

}  // namespace hibana::detail::yarn
