#pragma once

#include <string>
#include <vector>

#include "rpc/access.hpp"
#include "standalone/secret_file.hpp"

namespace hibana::detail::standalone {

/// All that it takes to call a cluster.
struct Masters {
  /// Throws `InputError` for a bad URL or file.
  explicit Masters(std::string cluster_url, std::string file = secret_file());

  /// How the cluster's other machines reach this one.
  [[nodiscard]] std::string own_host() const;
  /// Throws `InputError` if that is why a call to `address` ended.
  void require_same_secret(const std::string& address, const std::string& cause) const;

  std::string url;
  std::vector<std::string> addresses;
  std::string secret_path;
  Access access;
};

}  // namespace hibana::detail::standalone
