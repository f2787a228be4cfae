#include "yarn/rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hadoop/configuration.hpp"
#include "hibana/io/paths.hpp"
#include "http/retrying.hpp"
#include "text/base64.hpp"

namespace hibana::detail::yarn {
namespace {

using nlohmann::json;

constexpr int not_found = 404;
constexpr const char* applications = "/ws/v1/cluster/apps";

/// Null if there is none, as when the text was no JSON.
json member(const json& object, const char* key) {
  return object.contains(key) ? object[key] : json();
}

/// Some releases give a number for any text that looks like one, and others the reverse.
std::string text_of(const json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

std::uint64_t number_of(const json& value) { return std::strtoull(text_of(value).c_str(), {}, 10); }

json parse(const std::string& text) { return json::parse(text, nullptr, false); }

/// Some releases give a list of one as that one.
json list_of(const json& value) {
  return value.is_array() ? value : value.is_null() ? json::array() : json::array({value});
}

Share share_of(const json& resource) {
  return {static_cast<int>(number_of(member(resource, "vCores"))),
          number_of(member(resource, "memory")) * mebibyte};
}

void add_queues(const json& queue, Offer& offer) {
  const std::string creation = text_of(member(queue, "autoCreationEligibility"));
  offer.other_queues |= text_of(member(queue, "autoCreateChildQueueEnabled")) == "true" ||
                        (!creation.empty() && creation != "off");
  const json children = list_of(member(member(queue, "queues"), "queue"));
  for (const json& child : children) add_queues(child, offer);
  if (!children.empty()) return;
  for (const char* key : {"queueName", "queuePath"}) {
    if (!queue.contains(key)) continue;
    offer.queues[text_of(queue[key])] = share_of(member(queue, "maximumAllocation"));
  }
}

json entry_of(const std::string& key, json value) { return {{"key", key}, {"value", value}}; }

json container_of(const Request& request) {
  json files = json::array();
  for (const auto& [name, file] : request.files) {
    const std::string root(url_root(file.url));
    files.push_back(
        entry_of(name, {{"resource", root + http::escape(file.url.substr(root.size()), "/")},
                        {"type", file.url.ends_with(".tar") ? "ARCHIVE" : "FILE"},
                        {"visibility", "APPLICATION"},
                        {"size", file.size},
                        {"timestamp", file.timestamp}}));
  }
  json secrets = json::array();
  for (const auto& [name, text] : request.secrets) {
    secrets.push_back(entry_of(name, to_base64(text)));
  }
  json container;
  container["local-resources"]["entry"] = files;
  container["commands"]["command"] = request.command;
  container["environment"]["entry"].push_back(entry_of("CLASSPATH", request.class_path));
  container["credentials"]["secrets"]["entry"] = secrets;
  return container;
}

}  // namespace

bool Report::ended() const {
  return state == "FINISHED" || state == "FAILED" || state == "KILLED" || state == "FORGOTTEN";
}

// The diagnostics have a time in brackets, a sentence, and then figures that keep changing.
std::string Report::what_it_waits_for(const std::string& id) const {
  if (placed || age < 3) return {};
  std::string reason = diagnostics.substr(0, diagnostics.find(" Details"));
  if (reason.starts_with('[')) reason.erase(0, reason.find(']') + 2);
  return fmt::format("{} waits in its queue{}{}", id, reason.empty() ? "" : ": ", reason);
}

std::string Report::how_it_ended(const std::string& id) const {
  if (state == "FORGOTTEN") return "YARN no longer knows " + id;
  return fmt::format("{} has ended as {}{}{}", id, final_status, diagnostics.empty() ? "" : ": ",
                     diagnostics);
}

Rest::Rest(const Whereabouts& cluster) : managers_(cluster.managers) {
  const auto hadoop = HadoopConfiguration::captured(cluster.storage);
  user_ = hadoop.user();
  client_ = http::Client(hadoop.client_options());
}

Offer Rest::offer() {
  const json fresh = parse(checked(call("POST", std::string(applications) + "/new-application")));
  Offer offer{.id = text_of(member(fresh, "application-id")),
              .largest = share_of(member(fresh, "maximum-resource-capability"))};
  if (!offer.id.starts_with("application_") || offer.id.contains('/')) {
    throw InputError(managers_.front() + " does not answer as YARN's resource manager does");
  }

  // A cluster may keep the rest to its administrators, and then YARN alone is the judge.
  const auto get = [&](const std::string& path) { return parse(call("GET", path).body); };
  const json scheduler =
      member(member(get("/ws/v1/cluster/scheduler"), "scheduler"), "schedulerInfo");
  if (scheduler.contains("queues")) {  // Only the capacity scheduler has this.
    offer.rounds = true;
    offer.other_queues = false;
    add_queues(scheduler, offer);
  }
  const json least = member(get("/conf?name=yarn.scheduler.minimum-allocation-mb"), "property");
  offer.unit = std::max<std::uint64_t>(number_of(member(least, "value")), 1) * mebibyte;
  const json nodes = member(get("/ws/v1/cluster/nodes?states=RUNNING"), "nodes");
  for (const json& node : list_of(member(nodes, "node"))) {
    const auto megabytes = [&](const char* key) { return number_of(member(node, key)); };
    offer.nodes.push_back((megabytes("usedMemoryMB") + megabytes("availMemoryMB")) * mebibyte);
  }
  return offer;
}

// YARN takes a second submission under one id for the first, so this may be repeated.
void Rest::submit(const Request& request) {
  const json body = {
      {"application-id", request.id},
      {"application-name", request.name},
      {"application-type", "HIBANA"},
      {"queue", request.queue},
      {"max-app-attempts", request.attempts},
      {"resource", {{"memory", megabytes_of(request.master)}, {"vCores", request.master.cores}}},
      {"am-container-spec", container_of(request)}};
  std::ignore =
      checked(call("POST", applications, body.dump(-1, ' ', true, json::error_handler_t::replace)));
}

Report Rest::report(const std::string& id, double patience_seconds) {
  const auto answer = call("GET", fmt::format("{}/{}", applications, id), {}, patience_seconds);
  if (answer.status == not_found) return {.state = "FORGOTTEN"};
  const json facts = member(parse(checked(answer)), "app");
  Report report{.state = text_of(member(facts, "state")),
                .final_status = text_of(member(facts, "finalStatus")),
                .diagnostics = gist_of(text_of(member(facts, "diagnostics")))};
  if (report.state.empty()) throw JobError(managers_.front() + " gives no state for " + id);
  report.placed = facts.contains("amContainerLogs");
  report.admitted = report.placed || report.state == "ACCEPTED" || report.state == "RUNNING";
  report.age = static_cast<double>(number_of(member(facts, "elapsedTime"))) / 1000;
  return report;
}

void Rest::kill(const std::string& id) {
  const auto answer = call("PUT", fmt::format("{}/{}/state", applications, id),
                           R"({"state":"KILLED","diagnostics":"Hibana ended it."})");
  if (answer.status != not_found) std::ignore = checked(answer);
}

http::Response Rest::send(const std::string& method, const std::string& path,
                          const std::string& body) const {
  auto answer =
      client_.send({.method = method,
                    .url = fmt::format("{}{}{}user.name={}", managers_.front(), path,
                                       path.contains('?') ? '&' : '?', http::escape(user_)),
                    .headers = {"Accept: application/json", "Content-Type: application/json"},
                    .body = body});
  if (answer.status / 100 != 3 && !http::is_transient(answer.status)) return answer;
  throw http::Fault(fmt::format("{} answers with status {}", managers_.front(), answer.status));
}

// A standby should redirect, but may answer as if it were active and knew of no application.
void Rest::require_active() const {
  const json facts = member(parse(checked(send("GET", "/ws/v1/cluster/info", {}))), "clusterInfo");
  if (text_of(member(facts, "haState")) != "ACTIVE") {
    throw http::Fault(managers_.front() + " is a standby");
  }
}

http::Response Rest::call(const std::string& method, const std::string& path,
                          const std::string& body, double patience_seconds) {
  const auto ask_each = [&] {
    Words faults;
    while (faults.size() < managers_.size()) {
      try {
        if (managers_.size() > 1) require_active();
        auto answer = send(method, path, body);
        if (managers_.size() > 1 && !answer.ok()) require_active();
        return answer;
      } catch (const http::Fault& fault) {
        faults.emplace_back(fault.what());
      }
      std::ranges::rotate(managers_, managers_.begin() + 1);
    }
    throw http::Fault(
        fmt::format("no resource manager of YARN is active: {}", fmt::join(faults, "; ")));
  };
  return http::retrying(ask_each, {.seconds = patience_seconds});
}

const std::string& Rest::checked(const http::Response& answer) const {
  if (answer.ok()) return answer.body;
  const json refusal = parse(answer.body);
  const json exception = refusal.contains("RemoteException") ? refusal["RemoteException"] : refusal;
  const std::string text =
      exception.contains("message") ? text_of(exception["message"]) : answer.body.substr(0, 300);
  throw InputError(fmt::format("YARN at {} refuses, with status {}: {}", managers_.front(),
                               answer.status, gist_of(text)));
}

}  // namespace hibana::detail::yarn
