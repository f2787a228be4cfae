#include "yarn/site.hpp"

#include <algorithm>

#include "submit/remote_site.hpp"
#include "yarn/application.hpp"

namespace hibana::detail::yarn {
namespace {

constexpr const char* whereabouts_fact = "yarn";

Application application_of(const ApplicationRecord& record) {
  return Application(Whereabouts::from_text(record.get(whereabouts_fact)));
}

class ContainerSite final : public RemoteSite {
  std::string launch(const ApplicationRecord& record, const Terms& terms,
                     const Bundle& bundle) override {
    NewApplication application(terms.settings, master_of(terms.settings), terms.driver);
    const Whereabouts& where = application.where();
    record.put(whereabouts_fact, where.text());
    application.submit_to_run(stage_program(bundle.pack(), where.staging, "driver.tar"));
    application.let_go();
    return where.id;
  }

  // The status is a file, since YARN keeps none and forgets old applications.
  Sighting look(const ApplicationRecord& record) override {
    Application application = application_of(record);
    const std::string& id = application.where().id;
    const Report report = application.rest().report(id, 3);
    if (report.state == "RUNNING") return {.state = ApplicationState::running};
    if (!report.ended()) {
      return {.state = ApplicationState::queued, .waiting_for = report.what_it_waits_for(id)};
    }
    const std::string url = application.url_of("status");
    const std::string status = is_file(url) ? read_whole_file(url) : "";
    if (status.ends_with('\n')) return {.exit_status = std::atoi(status.c_str())};
    return {.last_words = record.has("killed") ? "" : report.how_it_ended(id)};
  }

  std::string read_log(const ApplicationRecord& record, Log log, std::uint64_t offset) override {
    constexpr std::uint64_t most = 8 * mebibyte;
    const Application application = application_of(record);
    const std::string url = application.url_of(log == Log::output ? "stdout" : "stderr");
    const auto facts = look_at(url);
    if (!facts || facts->size <= offset) return {};
    std::string more(std::min(facts->size - offset, most), '\0');
    more.resize(file_system_for(url).open(url)->read_at(offset, more));
    return more;
  }

  // YARN's own kill leaves a driver no time to remove what it has half written.
  void ask_to_stop(const ApplicationRecord& record) override {
    Application application = application_of(record);
    const std::string& id = application.where().id;
    if (application.rest().report(id).state == "RUNNING") {
      try {
        write_whole_file(application.url_of("stop"), "");
        if (application.await_end(20)) return;
      } catch (const Error&) {
        // HDFS is away.
      }
    }
    application.rest().kill(id);
  }

  void release(const ApplicationRecord& record) override {
    const Application application = application_of(record);
    file_system_for(application.where().staging).remove(application.where().staging);
  }
};

}  // namespace

std::unique_ptr<DriverSite> make_site() { return std::make_unique<ContainerSite>(); }

}  // namespace hibana::detail::yarn
