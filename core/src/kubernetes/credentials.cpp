#include "kubernetes/credentials.hpp"

#include <fmt/format.h>

#include "cluster/process.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "text/base64.hpp"

namespace hibana::detail::kubernetes {
namespace {

/// The `ExecCredential` that a plugin is given.
Json question_for(const Json& plugin, const Account& account) {
  Json spec{{"interactive", false}};
  if (at(plugin, "provideClusterInfo") == true) {
    const Json& extensions = at(account.cluster, "extensions");
    const Json& own = named(extensions, "client.authentication.k8s.io/exec");
    spec["cluster"] = account.cluster;
    spec["cluster"].erase("extensions");
    spec["cluster"]["config"] = at(own, "extension");
  }
  return {{"apiVersion", at(plugin, "apiVersion")}, {"kind", "ExecCredential"}, {"spec", spec}};
}

Credentials ask(const Json& plugin, const Account& account) try {
  const std::string name = text_at(plugin, "command");
  Execution command{.words = {name.contains('/') ? account.locate(name) : name}};
  for (const Json& argument : at(plugin, "args")) command.words.push_back(argument);
  for (const Json& entry : at(plugin, "env")) {
    set_variable(command.environment, text_at(entry, "name"), text_at(entry, "value"));
  }
  set_variable(command.environment, "KUBERNETES_EXEC_INFO", dump(question_for(plugin, account)));
  const Captured answer = capture(std::move(command));
  const Json status = at(parse(answer.output), "status");
  if (answer.status != 0 || !status.is_object()) {
    throw JobError(fmt::format("{} gave none: {}", name, answer.errors));
  }
  return {text_at(status, "token"), text_at(status, "clientCertificateData"),
          text_at(status, "clientKeyData")};
} catch (const JobError& error) {
  const std::string hint = on_one_line(text_at(plugin, "installHint"));
  throw InputError(fmt::format("cannot get credentials for the context {}: {}{}{}", account.context,
                               error.what(), hint.empty() ? "" : "; ", hint));
}

}  // namespace

Credentials credentials_of(const Account& account) {
  const Json& user = account.user;
  Credentials own{text_at(user, "token"), from_base64(text_at(user, "client-certificate-data")),
                  from_base64(text_at(user, "client-key-data"))};
  if (const std::string file = text_at(user, "tokenFile"); !file.empty()) {
    own.token = read_whole_file(account.locate(file));
    std::erase_if(own.token, [](unsigned char letter) { return letter <= ' '; });
  }
  const bool has_none = own.token.empty() && own.certificate.empty();
  return has_none && user.contains("exec") ? ask(at(user, "exec"), account) : own;
}

}  // namespace hibana::detail::kubernetes
