#pragma once

// Which API server is called, and as whom. The two always come from one source, a context of the
// user's kubeconfig or a pod's service account, so that no credential goes to another server.

#include <string>

#include "hibana/settings.hpp"
#include "kubernetes/json.hpp"

namespace hibana::detail::kubernetes {

/// In a driver's pod, the `server_in` of the master to which it was submitted.
inline constexpr const char* server_variable = "HIBANA_KUBERNETES_SERVER";

/// The URL in `k8s://URL`, in one spelling. It is empty for `k8s://` alone.
std::string server_in(const std::string& master);

/// What the user asks for. Each part may be empty.
struct Wish {
  std::string server;
  std::string files;  ///< Of kubeconfig.
  std::string context;
  std::string space;
};

Wish wish_in(const Settings& settings);

struct Account {
  std::string server;
  std::string files;
  std::string context;  ///< Empty for a pod's service account.
  std::string space;    ///< The namespace.
  Json cluster;         ///< As a kubeconfig has it, with files' contents in place. So is `user`.
  Json user;

  /// Throws `InputError` if there are no credentials for that server.
  static Account find(const Wish& wish);
  /// Where a path of the kubeconfig leads.
  [[nodiscard]] std::string locate(const std::string& path) const;
};

}  // namespace hibana::detail::kubernetes
