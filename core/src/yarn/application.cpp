#include "yarn/application.hpp"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "hibana/io/paths.hpp"
#include "hibana/stopwatch.hpp"
#include "yarn/java.hpp"
#include "yarn/manager.hpp"
#include "yarn/room.hpp"

namespace hibana::detail::yarn {
namespace {

using namespace std::chrono_literals;

std::string programs_in(const std::string& staging) { return join_path(staging, "programs"); }

std::string program_url(const std::string& staging, const std::string& name) {
  return join_path(programs_in(staging), name);
}

StagedFile as_staged(const std::string& url) {
  const auto facts = look_at(url);
  if (!facts) throw JobError(url + " was removed as soon as it was written");
  return {url, facts->size, facts->version};
}

/// Gets an id. What needs no cluster is checked first.
Whereabouts book(const Settings& settings, const Master& master, std::optional<Share> driver) {
  master_jar(settings);
  master_command(settings);
  Whereabouts where = Whereabouts::of_cluster(settings);
  const Offer offer = Rest(where).offer();
  require_room(offer, settings, master, driver);
  where.id = offer.id;
  where.staging = join_path(where.staging, offer.id);
  return where;
}

void make_private_folder(const std::string& url) try {
  FileSystem& hdfs = file_system_for(url);
  hdfs.make_folder(url);
  hdfs.make_private(url);
  hdfs.make_folder(programs_in(url));
} catch (const InputError& error) {
  throw InputError(fmt::format("{}; choose another hibana.yarn.staging.dir", error.what()));
}

}  // namespace

StagedFile stage_program(const std::string& file, const std::string& staging,
                         const std::string& name) {
  copy_whole_file(file, program_url(staging, name));
  return as_staged(program_url(staging, name));
}

Application::Application(Whereabouts where)
    : where_(std::move(where)), storage_(use_storage_settings(where_.storage)), rest_(where_) {}

std::string Application::url_of(const std::string& name) const {
  return join_path(where_.staging, name);
}

bool Application::await_end(double seconds) {
  for (const Stopwatch waited; !rest_.report(where_.id).ended();) {
    if (waited.seconds() >= seconds) return false;
    std::this_thread::sleep_for(waited.seconds() < 1 ? 50ms : 250ms);
  }
  return true;
}

// Either service may be away, and the other's part is done all the same. A master that is still
// there would make the folder again.
void Application::sweep() {
  try {
    rest_.kill(where_.id);
    await_end(30);
  } catch (const Error&) {
    // A master that cannot call its driver ends by itself.
  }
  try_to_remove(where_.staging);
}

NewApplication::NewApplication(const Settings& settings, const Master& master,
                               std::optional<Share> driver)
    : Application(book(settings, master, driver)),
      request_{.id = where().id,
               .name = settings.name.empty() ? "hibana" : settings.name,
               .queue = settings.queue.empty() ? "default" : settings.queue,
               .master = master_container(driver),
               .command = master_command(settings),
               .class_path = master_class_path(settings),
               .secrets = {{"hibana.staging", where().staging}}},
      jar_(master_jar(settings)) {
  sweeper_.emplace(manager(), where().text());
  make_private_folder(where().staging);
}

NewApplication::~NewApplication() {
  if (sweeper_) sweep();
}

void NewApplication::submit_to_call(const std::string& invitation) {
  request_.secrets["hibana.invitation"] = invitation;
  submit();
}

void NewApplication::submit_to_run(const StagedFile& driver) {
  request_.files["bundle"] = driver;
  request_.attempts = 1;  // A second driver would find what the first had half done.
  submit();
}

void NewApplication::submit() {
  const std::string jar = program_url(where().staging, jar_name);
  write_whole_file(jar, jar_);
  request_.files[jar_name] = as_staged(jar);
  rest().submit(request_);
  while (true) {
    const Report report = rest().report(where().id);
    if (report.admitted) return;
    if (report.ended()) throw InputError("YARN refuses: " + report.how_it_ended(where().id));
    std::this_thread::sleep_for(50ms);
  }
}

void require_runnable(const Settings& settings, const Master& master, std::optional<Share> driver) {
  book(settings, master, driver);
}

}  // namespace hibana::detail::yarn
