#include "kubernetes/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "hibana/errors.hpp"
#include "kubernetes/objects.hpp"

namespace hibana::detail::kubernetes {
namespace {

/// A quantity such as `500m`, `2G` or `2Gi`. It is 0 if there is none.
double amount_of(const Json& quantity) {
  const std::string text = quantity.is_string() ? quantity.get<std::string>() : dump(quantity);
  double number = 0;
  const std::string_view unit = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (unit == "m") return number / 1000;
  const auto step = unit.empty() ? unit.npos : std::string_view("kKMGTPE").find(unit.front());
  if (step == unit.npos) return number;
  return number * std::pow(unit.ends_with('i') ? 1024 : 1000, std::max<std::size_t>(step, 1));
}

/// `resource` is such as `requests.memory`.
double need_of(const Json& pod, const std::string& resource) {
  if (resource == "pods") return 1;
  double sum = 0;
  for (const Json& container : at(pod, "spec.containers")) {
    sum += amount_of(at(container, "resources." + resource));
  }
  return sum;
}

std::string described(const std::string& resource, double amount) {
  if (resource.ends_with("memory")) return fmt::format("{:.0f} MB", amount / mebibyte);
  const char* noun = resource == "pods" ? "pod" : "core";
  return fmt::format("{:g} {}{}", amount, noun, amount == 1 ? "" : "s");
}

std::string described(double cores, double memory) {
  return described("cpu", cores) + " and " + described("memory", memory);
}

/// Nothing if the user may not list them.
Json items_at(Api& api, const std::string& path) {
  const Reply reply = api.call("GET", path);
  return reply.status == 403 ? Json() : at(reply.object(), "items");
}

bool selects(const Json& pod, const Json& node) {
  const Json& labels = at(node, "metadata.labels");
  for (const auto& [key, value] : at(pod, "spec.nodeSelector").items()) {
    if (!labels.contains(key) || labels[key] != value) return false;
  }
  return true;
}

// Only sizes count, since a cluster may add nodes. So it may have none yet of the chosen kind.
void require_node(const Json& nodes, const Demand& demand) {
  const double cores = need_of(demand.pod, "requests.cpu");
  const double memory = need_of(demand.pod, "requests.memory");
  std::pair<double, double> largest;
  for (const Json& node : nodes) {
    if (!selects(demand.pod, node)) continue;
    const std::pair has(amount_of(at(node, "status.allocatable.memory")),
                        amount_of(at(node, "status.allocatable.cpu")));
    if (has.first >= memory && has.second >= cores) return;
    largest = std::max(largest, has);
  }
  if (largest.first == 0) return;
  throw InputError(fmt::format(
      "no node of the Kubernetes cluster can hold one {} with {}: the largest has {}; ask for less",
      demand.noun, described(cores, memory), described(largest.second, largest.first)));
}

void require_quota(const Json& quota, const std::vector<Demand>& demands) {
  if (at(quota, "spec").contains("scopes") || at(quota, "spec").contains("scopeSelector")) return;
  for (const auto& [key, most] : at(quota, "spec.hard").items()) {
    std::string resource = key == "count/pods" ? "pods" : key;
    if (key == "cpu" || key == "memory") resource.insert(0, "requests.");
    if (!resource.ends_with(".cpu") && !resource.ends_with(".memory") && resource != "pods")
      continue;
    double need = 0;
    Words parts;
    for (const Demand& demand : demands) {
      need += demand.count * need_of(demand.pod, resource);
      parts.push_back(counted(demand.count, demand.noun));
    }
    if (need <= amount_of(most) * (1 + 1e-12)) continue;
    throw InputError(fmt::format(
        "cannot run {} with {} in all: the quota {} of the namespace {} allows {}; ask for less",
        fmt::join(parts, " and "), described(resource, need), text_at(quota, "metadata.name"),
        text_at(quota, "metadata.namespace"), described(resource, amount_of(most))));
  }
}

void require_acceptance(Api& api, const Demand& demand) {
  const Reply reply = api.call("POST", "pods?dryRun=All", demand.pod);
  if (reply.ok() || reply.status == 409 || quota_is_full(reply)) return;
  const std::string message = reply.message();
  std::string cure;
  if (message.contains("must specify limits.cpu")) {
    cure = fmt::format("; set hibana.kubernetes.{}.limit.cores", demand.noun);
  } else if (message.contains("service account")) {
    cure = "; apply Hibana's kubernetes/rbac.yaml, or set hibana.kubernetes.account";
  }
  throw InputError(
      fmt::format("Kubernetes refuses the {}'s pod: {}{}", demand.noun, message, cure));
}

}  // namespace

void require_rights(Api& api, const std::vector<std::string>& rights) {
  Words missing;
  for (const std::string& right : rights) {
    const std::string resource = right.substr(right.find(' ') + 1);
    const auto slash = resource.find('/');
    Json review;
    review["spec"]["resourceAttributes"] = {
        {"namespace", api.account().space},
        {"verb", right.substr(0, right.find(' '))},
        {"group", resource == "jobs" ? "batch" : ""},
        {"resource", resource.substr(0, slash)},
        {"subresource", slash == resource.npos ? "" : resource.substr(slash + 1)}};
    const Reply reply =
        api.call("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review);
    if (at(reply.object(), "status.allowed") != true) missing.push_back(right);
  }
  if (missing.empty()) return;
  const std::string& context = api.account().context;
  throw InputError(fmt::format(
      "in the namespace {}, {} may not {}; it needs the role of Hibana's kubernetes/rbac.yaml",
      api.account().space,
      context.empty() ? "this pod's service account" : "the user of the context " + context,
      fmt::join(missing, ", ")));
}

void require_room(Api& api, const std::vector<Demand>& demands) {
  const Json nodes = items_at(api, "/api/v1/nodes?resourceVersion=0");
  for (const Demand& demand : demands) require_node(nodes, demand);
  for (const Json& quota : items_at(api, "resourcequotas")) require_quota(quota, demands);
  for (const Demand& demand : demands) require_acceptance(api, demand);
}

bool quota_is_full(const Reply& reply) {
  const std::string message = reply.status == 403 ? reply.message() : "";
  return message.contains("exceeded quota") || message.contains("status unknown for quota");
}

}  // namespace hibana::detail::kubernetes
