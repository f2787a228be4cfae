#include "kubernetes/site.hpp"

#include <ctime>
#include <map>

#include "kubernetes/driver_job.hpp"
#include "kubernetes/driver_log.hpp"
#include "kubernetes/objects.hpp"
#include "kubernetes/pod_state.hpp"
#include "kubernetes/upload.hpp"
#include "submit/remote_site.hpp"

namespace hibana::detail::kubernetes {
namespace {

double age_of(const ApplicationRecord& record) {
  return static_cast<double>(std::time(nullptr) - std::atoll(record.get("launched").c_str()));
}

/// Of a job that has no pod.
PodState state_of_job(const Reply& reply, const ApplicationRecord& record) {
  using enum PodState::Phase;
  if (reply.status == 404) return {ended, "its job was deleted"};
  const Json job = reply.object();
  if (at(job, "status.succeeded") == 1) return {ended, "its log was deleted", 0};
  if (at(job, "status.failed") == 1 || record.has("pod")) return {ended, "it was deleted"};
  if (age_of(record) < 5) return {};
  return {waiting, "it has no pod yet; `kubectl describe job " + record.get("handle") +
                       "` says why, such as a full quota"};
}

class JobSite final : public RemoteSite {
  std::string launch(const ApplicationRecord& record, const Terms& terms,
                     const Bundle& bundle) override {
    Api api(wish_in(terms.settings));
    const Account& account = api.account();
    record.put("cluster", dump({{"server", account.server},
                                {"files", account.files},
                                {"context", account.context},
                                {"namespace", account.space}}));
    record.put("start-timeout", std::to_string(start_timeout(terms.settings)));
    std::string name = new_name(terms.settings);
    record.put("upload", start_driver_job(api, terms, name, bundle));
    record.put("launched", std::to_string(std::time(nullptr)));
    return name;
  }

  Sighting look(const ApplicationRecord& record) override {
    const Json pod = find_pod(record);
    const PodState state = after_waiting(
        pod.is_null() ? state_of_job(api_for(record).call("GET", job_of(record)), record)
                      : state_of_pod(pod),
        age_of(record), std::atof(record.get("start-timeout").c_str()));
    Sighting seen;
    if (state.phase == PodState::Phase::running) {
      seen.state = ApplicationState::running;
    } else if (state.phase == PodState::Phase::waiting) {
      seen.state = ApplicationState::queued;
      if (!state.cause.empty())
        seen.waiting_for = "waiting for Kubernetes to start the driver: " + state.cause;
    } else if (state.phase == PodState::Phase::hopeless) {
      seen.exit_status = 1;
      seen.last_words = "the driver's pod cannot start: " + state.cause;
    } else {
      seen.exit_status = state.exit_status;
      if (!state.cause.empty() && !record.has("killed")) {
        seen.last_words = "the driver's pod ended: " + state.cause;
      }
    }
    return seen;
  }

  std::string read_log(const ApplicationRecord& record, Log log, std::uint64_t offset) override {
    if (!record.has("pod") && find_pod(record).is_null()) return "";
    const std::string fact = log == Log::errors ? "place-in-stderr" : "place-in-stdout";
    const std::string before = record.get(fact);
    LogPlace place = LogPlace::read(before);
    if (place.offset != offset) place = {};  // The last reader was stopped before it had written.
    const std::uint64_t known = offset - place.offset;

    const Reply reply = api_for(record).call(
        "GET", "pods/" + record.get("pod") + "/log?timestamps=true&container=" + container_name +
                   (place.time.empty() ? "" : "&sinceTime=" + http::escape(place.time)));
    if (reply.status == 400 || reply.status == 404) return "";  // It has not begun, or is gone.
    if (!reply.ok()) reply.object();
    std::string more =
        read_on(reply.body, mark_of(record.get("handle")), log == Log::errors, place);
    place.offset = std::max(place.offset, offset);
    if (place.text() != before && !place.time.empty()) record.put(fact, place.text());
    return more.erase(0, known);
  }

  void ask_to_stop(const ApplicationRecord& record) override {
    api_for(record).remove(job_of(record));
  }

  void release(const ApplicationRecord& record) override {
    api_for(record).remove(job_of(record));
    remove_upload(record.get("upload"));
    record.put("upload", "");
  }

  static std::string job_of(const ApplicationRecord& record) {
    return "jobs/" + record.get("handle");
  }

  Json find_pod(const ApplicationRecord& record) {
    const Json list = api_for(record).call("GET", pods_of(record.get("handle"))).object();
    if (at(list, "items").empty()) return nullptr;
    const Json& pod = list["items"].front();
    if (!record.has("pod")) record.put("pod", text_at(pod, "metadata.name"));
    return pod;
  }

  Api& api_for(const ApplicationRecord& record) {
    const std::string cluster = record.get("cluster");
    const Json facts = parse(cluster);
    const Wish wish{text_at(facts, "server"), text_at(facts, "files"), text_at(facts, "context"),
                    text_at(facts, "namespace")};
    return apis_.try_emplace(cluster, wish).first->second;
  }

  std::map<std::string, Api> apis_;
};

}  // namespace

std::unique_ptr<DriverSite> make_job_site() { return std::make_unique<JobSite>(); }

}  // namespace hibana::detail::kubernetes
