#include "driver/observers.hpp"

#include <cerrno>
#include <utility>

#include "driver/shown_settings.hpp"
#include "hibana/errors.hpp"
#include "history/liveness.hpp"
#include "history/log_writer.hpp"
#include "serving/site.hpp"
#include "submit/properties.hpp"

namespace hibana::detail {
namespace {

struct LiveSite final : Site {
  const Overview* run_named(const std::string& /*name*/) override { return &overview; }

  Overview overview;
};

std::unique_ptr<LogWriter> start_log(const Settings& settings, const std::string& folder,
                                     EventStream& events) try {
  return std::make_unique<LogWriter>(
      folder, [&events](std::string text) { events.publish(event::Notice{std::move(text)}); });
} catch (const Error& error) {
  const char* cure = settings.events_dir.empty()
                         ? "spark.eventLog.dir, or set spark.eventLog.enabled=false"
                         : "hibana.events.dir";
  throw InputError(std::string("cannot start an event log: ") + error.what() + "; choose another " +
                   cure);
}

}  // namespace

Observers::Observers(const Settings& settings, EventStream& events) : events_(events) {
  const double time = seconds_since_1970();
  if (const std::string folder = event_folder_of(settings); !folder.empty()) {
    log_ = start_log(settings, folder, events);
    subscriptions_.push_back(events.subscribe([this](const Event& event) { log_->hear(event); }));
  }
  const auto site = settings.ui ? std::make_shared<LiveSite>() : nullptr;
  if (site) {
    subscriptions_.push_back(
        events.subscribe([site](const Event& event) { site->overview.hear(event); }));
  }
  const std::string name = settings.name.empty() ? program_invocation_short_name : settings.name;
  events.publish(event::ApplicationStarted{
      .name = name, .version = HIBANA_VERSION, .time = time, .settings = shown_settings(settings)});
  if (!site) return;
  try {
    const std::string submitted = variable(submitted_variable);
    page_ =
        serve(site, settings.ui_port, submitted.empty() ? "" : submitted + '/' + page_file_name);
  } catch (const JobError& error) {
    events.publish(event::Notice{std::string("there is no live page: ") + error.what()});
  }
}

Observers::~Observers() {
  if (error_.empty() && std::uncaught_exceptions() > exceptions_at_start_) {
    error_ = "an exception ended the application";
  }
  events_.publish(event::ApplicationEnded{std::move(error_)});
}

void Observers::note_failure(std::string error) {
  const std::scoped_lock lock(mutex_);
  error_ = error.empty() ? "an error with no message" : std::move(error);
}

}  // namespace hibana::detail
