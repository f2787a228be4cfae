#include "kubernetes/lease.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hibana/errors.hpp"
#include "kubernetes/objects.hpp"

namespace hibana::detail::kubernetes {
namespace {

bool is_ending(const Json& job) {
  for (const Json& condition : at(job, "status.conditions")) {
    if (text_at(condition, "type").starts_with("Fail")) return true;
  }
  return at(job, "metadata").contains("deletionTimestamp");
}

}  // namespace

Lease::Lease(Api& api, const Json& pod, double seconds)
    : api_(api), pod_(pod), term_(std::lround(std::min(seconds, 1e7))) {
  take_out();
}

Lease::~Lease() {
  try {
    api_.remove(path());
  } catch (const Error&) {
    // It runs out by itself.
  }
}

bool Lease::due() const { return Clock::now() - renewed_ > term_ / 4; }

void Lease::take_out() {
  Json job = job_for(pod_, fmt::format("{}-lease-{}", text_at(pod_, "metadata.name"), ++taken_));
  job["spec"]["parallelism"] = 0;
  job["spec"]["activeDeadlineSeconds"] = term_.count();
  job["spec"]["ttlSecondsAfterFinished"] = 0;
  if (const std::string id = variable(pod_id_variable);
      !id.empty() && api_.account().context.empty()) {
    give_owner(job, {{"apiVersion", "v1"},
                     {"kind", "Pod"},
                     {"metadata", {{"name", variable(pod_name_variable)}, {"uid", id}}}});
  }
  const auto now = Clock::now();
  job_ = api_.call("POST", "jobs", job).object();
  begun_ = renewed_ = now;
}

void Lease::renew() {
  const auto now = Clock::now();
  Json change;
  change["spec"]["activeDeadlineSeconds"] =
      (std::chrono::ceil<std::chrono::seconds>(now - begun_) + term_).count();
  const Reply reply = api_.call("PATCH", path(), change);
  if (reply.status == 404 || is_ending(reply.object())) return take_out();
  renewed_ = now;
}

}  // namespace hibana::detail::kubernetes
