#include "kubernetes/executor_pods.hpp"

#include <fmt/format.h>

#include "kubernetes/objects.hpp"

namespace hibana::detail::kubernetes {
namespace {

/// A try whose answer was lost may have made it.
bool is_made(const Reply& reply) {
  return reply.ok() || text_at(parse(reply.body), "reason") == "AlreadyExists";
}

}  // namespace

Demand executors_of(const Settings& settings, const Master& master, const std::string& name) {
  require_enough_to_start(master.memory, "an executor");
  Json pod = pod_for(settings, Role::executor, {master.cores, master.memory}, name);
  give_command(pod, {"hibana", "node", std::string(secret_folder) + "ticket"});
  return {std::move(pod), master.processes, "executor"};
}

void require_rights_of_driver(Api& api) {
  require_rights(api, {"create pods", "list pods", "delete pods", "create secrets", "create jobs",
                       "patch jobs", "delete jobs"});
}

ExecutorPods::ExecutorPods(const Settings& settings, const Master& master)
    : api_(wish_in(settings)),
      name_(new_name(settings)),
      pod_(admitted(executors_of(settings, master, name_))),
      lease_(api_, pod_, std::max(4 * settings.heartbeat_timeout, 15.0)) {}

Json ExecutorPods::admitted(Demand demand) {
  require_rights_of_driver(api_);
  require_room(api_, {demand});
  return std::move(demand.pod);
}

std::string ExecutorPods::name_of(ExecutorId executor) const {
  return fmt::format("{}-exec-{}", name_, executor);
}

void ExecutorPods::keep_alive() {
  if (lease_.due()) lease_.renew();
}

std::map<ExecutorId, PodState> ExecutorPods::make(const std::vector<Ticket>& tickets) {
  lease_.renew();  // A pod whose owner has gone would be removed at once.
  if (const std::string owner = text_at(lease_.job(), "metadata.name"); secret_ != owner) {
    const Json secret = secret_for(lease_.job(), {{"ticket", bytes_of(tickets.front())}});
    if (const Reply reply = api_.call("POST", "secrets", secret); !is_made(reply)) reply.object();
    secret_ = owner;
  }
  std::map<ExecutorId, PodState> refusals;
  PodState refusal;
  for (const Ticket& ticket : tickets) {
    if (refusal.cause.empty()) {  // The rest would fare no better.
      const Reply reply = make_pod(ticket.config.id);
      if (is_made(reply)) continue;
      // A quota's message names the pod first, and that differs for each.
      refusal.cause = reply.message();
      if (quota_is_full(reply)) refusal.cause.erase(0, refusal.cause.find(": ") + 2);
      if (!quota_is_full(reply) && !reply.may_pass()) refusal.phase = PodState::Phase::hopeless;
    }
    refusals[ticket.config.id] = refusal;
  }
  return refusals;
}

Reply ExecutorPods::make_pod(ExecutorId executor) {
  Json pod = pod_;
  pod["metadata"]["name"] = name_of(executor);
  give_owner(pod, lease_.job());
  give_secret(pod, secret_);
  give_variable(pod, "HIBANA_EXECUTOR_ID", std::to_string(executor));
  return api_.call("POST", "pods", pod);
}

void ExecutorPods::remove(ExecutorId executor) { api_.remove("pods/" + name_of(executor)); }

std::map<std::string, PodState> ExecutorPods::states() {
  const Json list = api_.call("GET", pods_of(name_)).object();
  std::map<std::string, PodState> all;
  for (const Json& pod : at(list, "items")) all[text_at(pod, "metadata.name")] = state_of_pod(pod);
  return all;
}

}  // namespace hibana::detail::kubernetes
