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
  std::string user_name;
  Json cluster;  ///< As a kubeconfig has it, with files' contents in place. So is `user`.
  Json user;

  /// Throws `InputError` if there are no credentials for that server.
  static Account find(const Wish& wish);
  /// Where a path in the kubeconfig's entry for the user leads.
  [[nodiscard]] std::string locate(const std::string& path) const;
};

// From a kubeconfig as `kubectl` prints it. Both throw `InputError`.

/// The current one if it is for the server, or else the only one that is.
std::string context_in(const Json& config, const Wish& wish);
/// `name` is a context's.
Account account_in(const Json& config, const std::string& name, const Wish& wish);

}  // namespace hibana::detail::kubernetes
