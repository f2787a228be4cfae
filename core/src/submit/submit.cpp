// Starting an application's driver.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <filesystem>
#include <ranges>

#include "cluster/manager.hpp"
#include "cluster/shipping.hpp"
#include "cluster/staging.hpp"
#include "hibana/errors.hpp"
#include "submit/applications.hpp"
#include "submit/attached.hpp"
#include "submit/fitting.hpp"
#include "submit/properties.hpp"

namespace hibana {
namespace detail {
namespace {

namespace fs = std::filesystem;

/// Its arguments are the record's folder and the driver's words. It outlives a signal to its group.
constexpr std::string_view run_script = R"sh(#!/bin/sh
record=$1
shift
trap : INT TERM HUP
"$@"
status=$?
if [ -s "$record/staging" ]; then rm -rf -- "$(cat "$record/staging")"; fi
echo "$status" >"$record/status"
exit "$status"
)sh";

/// With `here_first`, a file in the working folder comes before one on the `PATH`.
std::string find_executable(const std::string& name, bool here_first) {
  auto folders = variable("PATH") | std::views::split(':') | std::ranges::to<Words>();
  if (name.contains('/')) folders.clear();
  if (here_first || name.contains('/')) folders.insert(folders.begin(), "");
  for (const std::string& folder : folders) {
    const fs::path path = fs::path(folder) / name;
    std::error_code absent;
    if (is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0) return absolute(path);
  }
  if (!fs::exists(name)) throw InputError(name + ": no such program");
  throw InputError(name + " is not executable; submit a built program or a .py file");
}

/// Returns the copies' paths.
Words stage_files(const Words& files, const fs::path& folder) {
  Words copies;
  for (const std::string& file : files) {
    if (!fs::exists(file)) throw InputError(file + ": no such file or folder");
    const fs::path whole = fs::absolute(file).lexically_normal();
    const fs::path name = (whole.has_filename() ? whole : whole.parent_path()).filename();
    if (exists(folder / name)) {
      throw InputError(
          fmt::format("{}: another file named {} was already given", file, name.string()));
    }
    stage(file, copies.emplace_back(folder / name));
  }
  return copies;
}

/// The driver imports its modules before it has a context, which gives them to the tasks.
void add_python_files(const Words& copies, Terms& terms, Words& environment) {
  if (copies.empty()) return;
  terms.set({"spark.submit.pyFiles", fmt::format("{}", fmt::join(copies, ","))});
  Words entries{fs::path(copies.front()).parent_path()};
  for (const std::string& copy : copies) {
    if (!copy.ends_with(".py") && !fs::is_directory(copy)) entries.push_back(copy);
  }
  if (const std::string old = variable("PYTHONPATH"); !old.empty()) entries.push_back(old);
  set_variable(environment, "PYTHONPATH", fmt::format("{}", fmt::join(entries, ":")));
}

/// Copies what the driver needs to a staging folder, if it needs anything.
Execution prepare_driver(const Submission& submission, Terms& terms,
                         const ApplicationRecord& record) {
  if (terms.python && !fs::is_regular_file(submission.program)) {
    throw InputError(submission.program + ": no such file");
  }
  const std::string executable =
      find_executable(terms.python ? submission.python : submission.program, !terms.python);
  Words words{executable};
  if (terms.python) words.push_back(fs::absolute(submission.program));
  Words environment = current_environment();
  if (terms.python) set_variable(environment, "PYTHONUNBUFFERED", "1");

  if (driver_leaves(terms) || !terms.files.empty() || !terms.python_files.empty()) {
    const std::string staging = make_staging_folder(terms.settings);
    record.put("staging", staging);
    const Words files = stage_files(terms.files, staging + "/files");
    set_variable(environment, files_variable, staging + "/files");
    if (terms.python) terms.set({"spark.files", fmt::format("{}", fmt::join(files, ","))});
    add_python_files(stage_files(terms.python_files, staging + "/python"), terms, environment);
    if (driver_leaves(terms)) {
      words = ship(words.back(), staging, terms.python ? executable : "");
      terms.set({"hibana.staging.dir", staging});  // So that all goes together.
    }
  }
  words.append_range(submission.arguments);
  hand_over(terms.properties, environment);
  return {.words = words, .environment = environment};
}

void describe(const Terms& terms, const ApplicationRecord& record) {
  record.put("name", terms.settings.name);
  record.put("master", terms.settings.master);
  record.put("deploy-mode", terms.cluster_mode ? "cluster" : "client");
  record.put("submitted", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
  record.put("site", driver_leaves(terms) ? master_of(terms.settings).manager->name() : "local");
}

/// The files are made now, since NFS can be slow to show one that was missing when it last looked.
void start_on_its_own(const Terms& terms, const Execution& driver,
                      const ApplicationRecord& record) {
  for (const char* file : {"stdout", "stderr", "status"}) record.put(file, "");
  record.put("run", std::string(run_script));
  record.put("handle", make_site(record.get("site"))->start(record, terms, driver));
}

}  // namespace
}  // namespace detail

Submitted submit(const Submission& submission, ApplicationWatcher& watcher) {
  using namespace detail;
  Terms terms = terms_of(submission, watcher);
  fit_to_master(terms, watcher);
  const bool attached = terms.wait && !terms.cluster_mode;

  const ApplicationRecord record = ApplicationRecord::create();
  try {
    const Execution driver = prepare_driver(submission, terms, record);
    describe(terms, record);
    if (attached) {
      record.put("handle", local_handle_of(getpid()));
      record.put("status", fmt::format("{}\n", run_attached(driver)));
    } else {
      start_on_its_own(terms, driver, record);
    }
  } catch (...) {
    remove_staging(record);
    record.remove();
    throw;
  }

  ApplicationStatus status = status_of(record, *make_site(record.get("site")));
  if (!terms.wait) return {status, false};
  if (!attached) {
    const std::string job = status.job.empty() ? "" : fmt::format(" as job {}", status.job);
    watcher.notice(fmt::format(
        "submitted {0}{1}; it goes on until it ends or you run `hibana kill {0}`", status.id, job));
    status = follow(record, watcher);
  }
  remove_staging(record);
  return {status, true};
}

}  // namespace hibana
