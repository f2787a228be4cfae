#include "kubernetes/objects.hpp"

#include <fmt/format.h>

#include <ranges>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "kubernetes/kubectl.hpp"
#include "text/base64.hpp"

namespace hibana::detail::kubernetes {
namespace {

constexpr const char* application_label = "hibana/application";

Json& container_of(Json& pod) { return pod["spec"]["containers"][0]; }

/// Kubernetes expands `$(NAME)` in a command or a variable, and takes `$$` for `$`.
std::string escaped(const std::string& text) {
  std::string safe;
  for (const char letter : text) safe.append(letter == '$' ? 2 : 1, letter);
  return safe;
}

void give_volume(Json& pod, const char* name, const char* path, Json source) {
  source["name"] = name;
  pod["spec"]["volumes"].push_back(std::move(source));
  container_of(pod)["volumeMounts"].push_back({{"name", name}, {"mountPath", path}});
}

void give_field(Json& pod, const char* name, const char* path) {
  Json entry{{"name", name}};
  entry["valueFrom"]["fieldRef"]["fieldPath"] = path;
  container_of(pod)["env"].push_back(std::move(entry));
}

void set_if_given(Json& object, const char* field, const std::string& value) {
  if (!value.empty()) object[field] = value;
}

void fill_container(Json& container, const Settings& settings, Role role, Share size) {
  container["name"] = container_name;
  set_if_given(container, "image", settings.service("hibana.kubernetes.image"));
  if (!container.contains("image")) {
    throw InputError(
        "Kubernetes needs an image with the hibana command; set hibana.kubernetes.image, or "
        "spark.kubernetes.container.image");
  }
  set_if_given(container, "imagePullPolicy", settings.service("hibana.kubernetes.pull.policy"));
  container["terminationMessagePolicy"] = "FallbackToLogsOnError";

  Json& resources = container["resources"];
  const std::string memory = fmt::format("{}Ki", size.memory >> 10U);
  resources["requests"]["memory"] = memory;
  resources["requests"]["cpu"] =
      settings.service(key_of(role, "request.cores"), std::to_string(size.cores));
  resources["limits"]["memory"] = memory;
  set_if_given(resources["limits"], "cpu", settings.service(key_of(role, "limit.cores")));
}

void fill_spec(Json& spec, const Settings& settings, Role role) {
  spec["restartPolicy"] = "Never";
  set_if_given(spec, "serviceAccountName", settings.service("hibana.kubernetes.account"));
  if (role == Role::executor) {
    // It has nothing to save, and so its pod can go even if its node is gone.
    spec["terminationGracePeriodSeconds"] = 0;
    spec.emplace("automountServiceAccountToken", false);
  } else {
    spec.emplace("serviceAccountName", "hibana");
    spec["automountServiceAccountToken"] = true;
  }
  const std::string secrets = settings.service("hibana.kubernetes.pull.secrets");
  for (const auto secret : secrets | std::views::split(',')) {
    spec["imagePullSecrets"].push_back({{"name", std::string_view(secret)}});
  }
  constexpr std::string_view selector = "hibana.kubernetes.node.selector.";
  for (const auto& [key, value] : settings.services) {
    if (key.starts_with(selector)) spec["nodeSelector"][key.substr(selector.size())] = value;
  }
}

}  // namespace

std::string key_of(Role role, const char* name) {
  return fmt::format("hibana.kubernetes.{}.{}", role == Role::driver ? "driver" : "executor", name);
}

Json template_of(const Settings& settings, Role role) {
  const std::string key = key_of(role, "template");
  const std::string value = settings.service(key, "{}");
  const Json pod =
      value.starts_with('{')
          ? parse(value)
          : kubectl({"patch", "--local", "--type=merge", "--patch={}", "--filename=" + value},
                    kubeconfig_files(), value);
  if (pod.is_object() && (!pod.contains("kind") || pod["kind"] == "Pod")) return pod;
  throw InputError(key + " takes a file with one Pod, or such a pod as JSON");
}

std::string new_name(const Settings& settings) {
  constexpr std::size_t most_letters = 30;  // All must fit in a label, which has 63.
  std::string name;
  for (const char letter : settings.name) {
    const bool capital = letter >= 'A' && letter <= 'Z';
    if (capital || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += capital ? static_cast<char>(letter - 'A' + 'a') : letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  name = name.empty() ? "hibana" : name.substr(0, most_letters);
  return name + (name.ends_with('-') ? "" : "-") + random_token().substr(0, 10);
}

std::string pods_of(const std::string& name) {
  return fmt::format("pods?labelSelector={}%3D{}", application_label, name);
}

Json pod_for(const Settings& settings, Role role, Share size, const std::string& name) try {
  Json pod = template_of(settings, role);
  pod["apiVersion"] = "v1";
  pod["kind"] = "Pod";
  Json metadata{{"name", name},
                {"labels", at(pod, "metadata.labels")},
                {"annotations", at(pod, "metadata.annotations")}};
  metadata["labels"][application_label] = name;
  metadata["labels"]["hibana/role"] = role == Role::driver ? "driver" : "executor";
  metadata["annotations"]["hibana/name"] = settings.name;
  pod["metadata"] = std::move(metadata);

  fill_container(container_of(pod), settings, role, size);
  fill_spec(pod["spec"], settings, role);
  constexpr const char* scratch = "/run/hibana/tmp";
  give_volume(pod, "hibana-tmp", scratch, {{"emptyDir", Json::object()}});
  give_variable(pod, "TMPDIR", scratch);
  if (role == Role::driver) {
    give_field(pod, "HIBANA_DRIVER_HOST", "status.podIP");
    give_field(pod, pod_name_variable, "metadata.name");
    give_field(pod, pod_id_variable, "metadata.uid");
  }
  return pod;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("{} is no pod: {}", key_of(role, "template"), error.what()));
}

void give_secret(Json& pod, const std::string& secret) {
  give_volume(pod, "hibana-secret", secret_folder, {{"secret", {{"secretName", secret}}}});
}

void give_command(Json& pod, const Words& words) {
  container_of(pod)["command"] = words | std::views::transform(escaped) | std::ranges::to<Words>();
  container_of(pod).erase("args");
}

void give_variable(Json& pod, const char* name, const std::string& value) {
  container_of(pod)["env"].push_back({{"name", name}, {"value", escaped(value)}});
}

Json job_for(const Json& pod, const std::string& name) {
  Json job{{"apiVersion", "batch/v1"}, {"kind", "Job"}};
  job["metadata"] = {{"name", name},
                     {"labels", at(pod, "metadata.labels")},
                     {"annotations", at(pod, "metadata.annotations")}};
  job["spec"]["backoffLimit"] = 0;
  job["spec"]["template"] = {{"metadata", pod["metadata"]}, {"spec", pod["spec"]}};
  job["spec"]["template"]["metadata"].erase("name");
  return job;
}

Json secret_for(const Json& job, const std::map<std::string, std::string>& files) {
  Json secret{{"apiVersion", "v1"}, {"kind", "Secret"}, {"immutable", true}};
  secret["metadata"]["name"] = at(job, "metadata.name");
  for (const auto& [name, bytes] : files) secret["data"][name] = to_base64(bytes);
  give_owner(secret, job);
  return secret;
}

void give_owner(Json& object, const Json& owner) {
  object["metadata"]["ownerReferences"].push_back({{"apiVersion", at(owner, "apiVersion")},
                                                   {"kind", at(owner, "kind")},
                                                   {"name", at(owner, "metadata.name")},
                                                   {"uid", at(owner, "metadata.uid")}});
}

}  // namespace hibana::detail::kubernetes
