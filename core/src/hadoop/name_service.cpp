#include "hadoop/name_service.hpp"

#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

struct Address {
  std::string host;
  std::string port;

  explicit Address(std::string_view text) {
    const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
    host = text.substr(0, colon);
    if (colon != std::string_view::npos) port = text.substr(colon + 1);
  }

  [[nodiscard]] bool is_wildcard() const {
    return host.empty() || host == "0.0.0.0" || host == "[::]";
  }
};

bool is_known_host(const std::string& host) {
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, nullptr, &found) != 0) return host.starts_with('[');
  freeaddrinfo(found);
  return true;
}

std::string_view authority_of(std::string_view root) { return root.substr(root.find(':') + 3); }

class Finder {
 public:
  Finder(const HadoopConfiguration& configuration, std::string_view root)
      : configuration_(configuration),
        root_(root),
        scheme_(root.substr(0, root.find(':'))),
        address_(authority_of(root)),
        only_tls_(boost::iequals(configuration.get("dfs.http.policy"), "HTTPS_ONLY")),
        tls_(scheme_ == "swebhdfs" || (scheme_ == "hdfs" && only_tls_)) {}

  [[nodiscard]] NameService find() const {
    const auto services = configuration_.list("dfs.nameservices");
    const bool direct = scheme_ != "hdfs" && !address_.port.empty();
    if (!direct && std::ranges::contains(services, address_.host)) return service(address_.host);
    if (address_.port.empty() && !is_known_host(address_.host)) {
      const std::string key = "dfs.nameservices to a list with " + address_.host;
      throw InputError(fmt::format("{}: {} is no known name service or host: {}", root_,
                                   address_.host, configuration_.why_unset(key, "hdfs-site.xml")));
    }
    if (scheme_ != "hdfs") return {root_, {origin(address_)}};
    for (const std::string& name : services) {
      const auto is_named = [&](const std::string& node) { return is_it(rpc_address(node)); };
      if (std::ranges::any_of(nodes_of(name), is_named)) return service(name);
    }
    // The plain keys describe the default file system. Any other has Hadoop's usual port.
    const std::string usual(url_root(configuration_.get("fs.defaultFS")));
    const bool described =
        usual.empty() || is_it(Address(authority_of(usual))) || is_it(rpc_address(""));
    return {root_, {origin_of_node(described ? web_address("") : Address(""), address_)}};
  }

 private:
  /// The ends of the keys that describe each of its name nodes.
  [[nodiscard]] std::vector<std::string> nodes_of(const std::string& service) const {
    std::vector<std::string> nodes = configuration_.list("dfs.ha.namenodes." + service);
    for (std::string& node : nodes) node = fmt::format(".{}.{}", service, node);
    if (nodes.empty()) nodes.push_back("." + service);
    return nodes;
  }

  [[nodiscard]] std::string web_key(const std::string& node) const {
    return fmt::format("dfs.namenode.{}-address{}", tls_ ? "https" : "http", node);
  }

  [[nodiscard]] Address web_address(const std::string& node) const {
    return Address(configuration_.get(web_key(node), configuration_.get(web_key(""))));
  }

  [[nodiscard]] Address rpc_address(const std::string& node) const {
    return Address(configuration_.get("dfs.namenode.rpc-address" + node));
  }

  [[nodiscard]] bool is_it(const Address& rpc) const {
    const auto port = [](const Address& one) { return one.port.empty() ? "8020" : one.port; };
    return boost::iequals(rpc.host, address_.host) && port(rpc) == port(address_);
  }

  [[nodiscard]] std::string origin(const Address& web) const {
    const char* usual_port = tls_ ? "9871" : "9870";
    return fmt::format("{}://{}:{}", tls_ ? "https" : "http", web.host,
                       web.port.empty() ? usual_port : web.port);
  }

  [[nodiscard]] std::string origin_of_node(Address web, const Address& rpc) const {
    if (web.is_wildcard()) web.host = rpc.host;
    return origin(web);
  }

  [[nodiscard]] NameService service(const std::string& name) const {
    NameService found{fmt::format("{}://{}", tls_ == only_tls_ ? "hdfs" : scheme_, name), {}};
    for (const std::string& node : nodes_of(name)) {
      if (web_address(node).is_wildcard() && rpc_address(node).is_wildcard()) {
        throw InputError(root_ + ": " + configuration_.why_unset(web_key(node), "hdfs-site.xml"));
      }
      found.origins.push_back(origin_of_node(web_address(node), rpc_address(node)));
    }
    return found;
  }

  const HadoopConfiguration& configuration_;
  std::string root_;
  std::string scheme_;
  Address address_;
  bool only_tls_;
  bool tls_;
};

}  // namespace

NameService find_name_service(const HadoopConfiguration& configuration, std::string_view root) {
  if (!authority_of(root).empty()) return Finder(configuration, root).find();
  const std::string usual(url_root(configuration.get("fs.defaultFS")));
  const auto scheme = [](std::string_view url) { return url.substr(0, url.find(':')); };
  if (!scheme(usual).ends_with("hdfs") || authority_of(usual).empty()) {
    throw InputError(
        fmt::format("{}/ names no host, and {}", root,
                    configuration.why_unset("fs.defaultFS to an HDFS", "core-site.xml")));
  }
  if (scheme(root) == "hdfs" || scheme(root) == scheme(usual)) {
    return Finder(configuration, usual).find();
  }
  return Finder(configuration, std::string(root) + Address(authority_of(usual)).host).find();
}

}  // namespace hibana::detail
