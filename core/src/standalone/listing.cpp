#include <fmt/chrono.h>

#include <algorithm>

#include "hibana/standalone.hpp"
#include "standalone/survey.hpp"
#include "submit/applications.hpp"

namespace hibana {

std::vector<ApplicationStatus> list_standalone_applications(const std::string& url) {
  using namespace detail;
  using namespace detail::standalone;
  const Overview view = survey(Masters(url));
  std::vector<ApplicationRecord> records = ApplicationRecord::all();

  std::vector<ApplicationStatus> queue;
  for (const auto& claim : view.claims) {
    if (!claim.parent.empty()) continue;
    ApplicationStatus& status = queue.emplace_back(ApplicationStatus{
        .name = claim.name,
        .master = url,
        .deploy_mode = claim.home.empty() ? "client" : "cluster",
        .submitted = fmt::format("{:%FT%TZ}", fmt::gmtime(claim.rank / 1'000'000)),
        .job = claim.id,
        .state = claim.started ? ApplicationState::running : ApplicationState::queued});
    const auto own = std::ranges::find(records, claim.home.empty() ? claim.origin : claim.id,
                                       [](const auto& record) { return record.get("handle"); });
    if (own == records.end()) continue;
    status.id = own->id();
    records.erase(own);
  }

  std::map<std::string, std::unique_ptr<DriverSite>> sites;
  std::vector<ApplicationStatus> all;
  for (const ApplicationRecord& record : records) {
    if (record.get("master") != url) continue;
    auto& site = sites[record.get("site")];
    if (!site) site = detail::make_site(record.get("site"));
    all.push_back(status_of(record, *site));
  }
  all.append_range(queue);
  return all;
}

}  // namespace hibana
