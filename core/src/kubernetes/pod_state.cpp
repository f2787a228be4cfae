#include "kubernetes/pod_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hibana/errors.hpp"
#include "kubernetes/objects.hpp"

namespace hibana::detail::kubernetes {
namespace {

using enum PodState::Phase;

std::string reason_and_message(const Json& status) {
  const std::string message = on_one_line(text_at(status, "message"));
  return text_at(status, "reason") + (message.empty() ? "" : ": " + message);
}

/// A pull is tried again and again. Only the registry's words tell whether that can help.
bool never_passes(const std::string& cause) {
  const Words signs{"InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError",
                    "not found",        "manifest unknown",  "denied",
                    "nauthorized",      "403 Forbidden"};
  return std::ranges::any_of(signs, [&](const std::string& sign) { return cause.contains(sign); });
}

PodState while_pending(const Json& pod, const Json& wait) {
  for (const Json& condition : at(pod, "status.conditions")) {
    if (at(condition, "type") == "PodScheduled" && at(condition, "status") == "False") {
      return {.cause = reason_and_message(condition)};
    }
  }
  const std::string reason = text_at(wait, "reason");
  if (reason == "ContainerCreating" || reason == "PodInitializing") return {};
  const std::string cause = reason_and_message(wait);
  if (!never_passes(cause)) return {.cause = cause};
  if (!reason.contains("Image")) return {.phase = hopeless, .cause = cause};
  return {.phase = hopeless,
          .cause = cause + "; check hibana.kubernetes.image and hibana.kubernetes.pull.secrets"};
}

/// Empty if the program ended by itself.
std::string outside_cause(const Json& pod, const Json& end) {
  if (at(end, "reason") == "OOMKilled") {
    const Json& container = named(at(pod, "spec.containers"), container_name);
    return fmt::format("OOMKilled: it used more than its {} of memory; give it more",
                       text_at(container, "resources.limits.memory"));
  }
  if (!text_at(pod, "status.reason").empty()) return reason_and_message(at(pod, "status"));
  for (const Json& condition : at(pod, "status.conditions")) {
    if (at(condition, "type") == "DisruptionTarget" && at(condition, "status") == "True") {
      return reason_and_message(condition);
    }
  }
  const bool ran = at(end, "reason") == "Error" || at(end, "reason") == "Completed";
  if (ran) return "";
  return end.is_null() ? "it failed before its program began" : reason_and_message(end);
}

}  // namespace

PodState state_of_pod(const Json& pod) {
  const Json& state = at(named(at(pod, "status.containerStatuses"), container_name), "state");
  const Json& end = at(state, "terminated");
  if (end.is_null() && at(pod, "status.phase") != "Failed") {
    if (state.contains("running")) return {.phase = running};
    return while_pending(pod, at(state, "waiting"));
  }
  PodState over{.phase = ended,
                .cause = outside_cause(pod, end),
                .last_lines = on_one_line(text_at(end, "message"))};
  if (const Json& code = at(end, "exitCode"); code.is_number_integer())
    over.exit_status = code.get<int>();
  return over;
}

double start_timeout(const Settings& settings) {
  const std::string key = "hibana.kubernetes.start.timeout";
  const std::string value = settings.service(key, "10m");
  try {
    Settings alike;
    alike.set("hibana.heartbeat.timeout", value);
    return alike.heartbeat_timeout;
  } catch (const InputError&) {
    throw InputError(fmt::format("{} takes a time such as 30s or 10m, not \"{}\"", key, value));
  }
}

PodState after_waiting(PodState state, double seconds, double timeout) {
  if (state.phase != waiting || seconds < timeout) return state;
  return {.phase = hopeless,
          .cause = fmt::format(
              "{}, after {:g} s (hibana.kubernetes.start.timeout)",
              state.cause.empty() ? "its node has not yet started it" : state.cause, timeout)};
}

}  // namespace hibana::detail::kubernetes
