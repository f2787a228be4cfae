#include "kubernetes/account.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "kubernetes/kubectl.hpp"
#include "rpc/address.hpp"
#include "text/base64.hpp"

namespace hibana::detail::kubernetes {
namespace {

std::string in_one_spelling(std::string url) {
  while (url.ends_with('/')) url.pop_back();
  if (!url.empty() && !url.contains("://")) url.insert(0, "https://");
  if (url.starts_with("https://") && url.ends_with(":443")) url.resize(url.rfind(':'));
  return url;
}

/// Empty outside a pod.
std::string server_of_this_pod() {
  const std::string host = variable("KUBERNETES_SERVICE_HOST");
  const int port = std::atoi(variable("KUBERNETES_SERVICE_PORT").c_str());
  return host.empty() ? "" : in_one_spelling(address_of(host, port));
}

bool is_for_this_pod(const Wish& wish) {
  const std::string own = server_of_this_pod();
  if (own.empty()) return false;
  if (getenv(server_variable) != nullptr && wish.server == variable(server_variable)) return true;
  const Words names{"", own, "https://kubernetes.default", "https://kubernetes.default.svc",
                    "https://kubernetes.default.svc.cluster.local"};
  return wish.files.empty() && std::ranges::contains(names, wish.server);
}

Account of_this_pod() {
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  return {
      .server = server_of_this_pod(),
      .space = read_whole_file(folder + "namespace"),
      .cluster = {{"certificate-authority-data", to_base64(read_whole_file(folder + "ca.crt"))}},
      .user = {{"tokenFile", folder + "token"}}};
}

Json view(Words flags, const std::string& files) {
  flags.insert(flags.begin(), {"config", "view"});
  return kubectl(flags, files, files);
}

/// To ignore one of these would be to call another server, or as another user, than kubectl does.
void refuse_unknown_fields(const Account& account) {
  for (const char* field : {"as", "auth-provider", "username", "proxy-url", "tls-server-name"}) {
    if (!account.user.contains(field) && !account.cluster.contains(field)) continue;
    throw InputError(fmt::format(
        "{}: the context {} has \"{}\", which Hibana does not support; run `kubectl proxy` and "
        "use a context whose server is that",
        account.files, account.context, field));
  }
}

Account of_kubeconfig(const Wish& wish) {
  if (wish.files.empty()) {
    throw InputError("Kubernetes needs a kubeconfig; set KUBECONFIG, or make ~/.kube/config");
  }
  const std::string name =
      wish.context.empty() ? context_in(view({}, wish.files), wish) : wish.context;
  return account_in(view({"--raw", "--minify", "--flatten", "--context=" + name}, wish.files), name,
                    wish);
}

}  // namespace

std::string context_in(const Json& config, const Wish& wish) {
  std::string current = text_at(config, "current-context");
  Words fitting;
  for (const Json& context : at(config, "contexts")) {
    const Json& cluster = named(at(config, "clusters"), text_at(context, "context.cluster"));
    if (wish.server.empty() || in_one_spelling(text_at(cluster, "cluster.server")) == wish.server) {
      fitting.push_back(text_at(context, "name"));
    }
  }
  if (std::ranges::contains(fitting, current)) return current;
  if (fitting.size() == 1) return fitting.front();
  if (!fitting.empty()) {
    throw InputError(fmt::format("{}: set hibana.kubernetes.context to one of the contexts {}",
                                 wish.files, fmt::join(fitting, ", ")));
  }
  throw InputError(fmt::format(
      "{} has no context for the server {}; `kubectl config view` lists those that it knows, and "
      "k8s:// alone is the current one",
      wish.files, wish.server));
}

Account account_in(const Json& config, const std::string& name, const Wish& wish) {
  const auto entry = [&](const std::string& kind, const std::string& its_name) -> const Json& {
    return at(named(at(config, kind + 's'), its_name), kind);
  };
  const Json& context = entry("context", name);
  Account account{.files = wish.files,
                  .context = name,
                  .space = text_at(context, "namespace"),
                  .user_name = text_at(context, "user"),
                  .cluster = entry("cluster", text_at(context, "cluster")),
                  .user = entry("user", text_at(context, "user"))};
  account.server = in_one_spelling(text_at(account.cluster, "server"));
  if (!wish.server.empty() && account.server != wish.server) {
    throw InputError(fmt::format("{}: the context {} is for the server {}, not for {}", wish.files,
                                 name, account.server, wish.server));
  }
  refuse_unknown_fields(account);
  return account;
}

std::string server_in(const std::string& master) {
  std::string url = master.substr(master.find("://") + 3);
  std::erase(url, ' ');
  return in_one_spelling(url);
}

Wish wish_in(const Settings& settings) {
  return {.server = server_in(settings.master),
          .files = kubeconfig_files(),
          .context = settings.service("hibana.kubernetes.context"),
          .space = settings.service("hibana.kubernetes.namespace")};
}

Account Account::find(const Wish& wish) {
  Account account = is_for_this_pod(wish) ? of_this_pod() : of_kubeconfig(wish);
  if (!wish.space.empty()) account.space = wish.space;
  if (account.space.empty()) account.space = "default";
  if (account.space.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") !=
      std::string::npos) {
    throw InputError(fmt::format(
        "\"{}\" is no namespace, whose name has only small letters, digits and -", account.space));
  }
  return account;
}

// The first file that names a user is the one that counts. A file of the same name beside another
// would hold the credentials for another server.
std::string Account::locate(const std::string& path) const {
  if (path.starts_with('/')) return path;
  const auto all = files | std::views::split(':') | std::ranges::to<Words>();
  const auto own = std::ranges::find_if(all, [&](const std::string& file) {
    return file == all.back() || !named(at(view({}, file), "users"), user_name).is_null();
  });
  return own == all.end() ? path : (std::filesystem::path(*own).parent_path() / path).string();
}

}  // namespace hibana::detail::kubernetes
