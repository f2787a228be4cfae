// Starting an application's driver.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <filesystem>
#include <optional>
#include <ranges>

#include "cluster/bundle.hpp"
#include "cluster/manager.hpp"
#include "cluster/shipping.hpp"
#include "cluster/staging.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "io/disk.hpp"
#include "storage/schemes.hpp"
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

/// Copies them to `part` of the folder, and returns the copies' paths within the folder.
Words stage_files(const Words& files, const fs::path& folder, const fs::path& part) {
  Words copies;
  for (const std::string& file : files) {
    if (!look_at(file)) throw InputError(file + ": no such file or folder");
    const fs::path name = base_name(fs::path(absolute_path(file)).lexically_normal().native());
    if (exists(folder / part / name)) {
      throw InputError(
          fmt::format("{}: another file named {} was already given", file, name.string()));
    }
    stage(absolute_path(file), folder / copies.emplace_back(part / name));
  }
  return copies;
}

/// Fills the folder of `submitted_variable`, and returns the driver's environment.
Words hand_over(Terms& terms, const fs::path& folder) {
  Words environment = current_environment();
  set_variable(environment, submitted_variable, folder.native());
  if (terms.python) set_variable(environment, "PYTHONUNBUFFERED", "1");
  const Words files = stage_files(terms.files, folder, "files");
  if (terms.python && !files.empty()) {
    terms.set({"spark.files", fmt::format("{}", fmt::join(files, ","))});
  }
  // The driver imports its modules before it has a context, which gives them to the tasks.
  if (const Words modules = stage_files(terms.python_files, folder, "python"); !modules.empty()) {
    terms.set({"spark.submit.pyFiles", fmt::format("{}", fmt::join(modules, ","))});
    Words entries{folder / "python"};
    for (const std::string& copy : modules) {
      if (!copy.ends_with(".py") && !is_directory(folder / copy)) entries.push_back(folder / copy);
    }
    if (const std::string old = variable("PYTHONPATH"); !old.empty()) entries.push_back(old);
    set_variable(environment, "PYTHONPATH", fmt::format("{}", fmt::join(entries, ":")));
  }
  save_properties(folder / "properties", terms.properties);
  return environment;
}

std::string find_program(std::string name, bool python, const fs::path& staging) {
  if (name.starts_with(installed_prefix)) {
    name.erase(0, installed_prefix.size() - 1);
  } else if (is_remote(name)) {
    name = staging / stage_files({name}, staging, "fetched").front();
    fs::permissions(name, fs::perms::owner_all);
  } else if (is_url(name)) {
    name = absolute_path(name);
  }
  if (!python) return find_executable(name, true);
  if (!fs::is_regular_file(name)) throw InputError(name + ": no such file");
  return fs::absolute(name);
}

/// Copies what the driver needs to the staging folder.
Execution prepare_driver(const Submission& submission, Terms& terms, const std::string& staging) {
  const bool leaves = driver_leaves(terms);
  const bool bundled = leaves && !master_of(terms.settings).manager->shares_files();
  const std::string& program = submission.program;
  Words words{bundled && program.starts_with(installed_prefix)
                  ? program
                  : find_program(program, terms.python, staging)};
  const std::string python = terms.python ? find_executable(submission.python, false) : "";
  if (bundled) {
    const Bundle bundle = Bundle::in(staging);
    words.append_range(submission.arguments);
    bundle.fill_for_driver(words, python, terms.settings);
    if (const auto named = variable("PYSPARK_PYTHON"); terms.python && !named.empty()) {
      terms.set({"hibana.python", terms.settings.service("hibana.python", named)});
    }
    save_properties(bundle.folder() + "/storage", {std::from_range, storage_for_executors()});
    return {.words = {"/bin/sh", bundle.folder() + "/run"},
            .environment = hand_over(terms, bundle.folder())};
  }
  if (leaves) {
    words = ship(words.front(), staging, python);
    terms.set({"hibana.staging.dir", staging});  // So that all goes together.
  } else if (terms.python) {
    words.insert(words.begin(), python);
  }
  words.append_range(submission.arguments);
  return {.words = words, .environment = hand_over(terms, staging)};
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

/// With `attached`, it returns once the driver has ended.
ApplicationRecord start_driver(const Submission& submission, Terms& terms, bool attached) {
  const std::string staging = new_staging_path(terms.settings);
  const Sweeper if_stopped(staging);
  std::optional<ApplicationRecord> record;
  try {
    make_private_folder(staging);
    const Execution driver = prepare_driver(submission, terms, staging);
    record = ApplicationRecord::create();
    record->put("staging", staging);
    describe(terms, *record);
    if (attached) {
      record->put("handle", local_handle_of(getpid()));
      record->put("status", fmt::format("{}\n", run_attached(driver)));
      remove_tree(staging);
    } else {
      start_on_its_own(terms, driver, *record);
    }
  } catch (...) {
    remove_tree(staging);
    if (record) record->remove();
    throw;
  }
  return *record;
}

}  // namespace
}  // namespace detail

Submitted submit(const Submission& submission, ApplicationWatcher& watcher) {
  using namespace detail;
  Terms terms = terms_of(submission, watcher);
  const auto storage = use_storage_settings(terms.settings.services);
  fit_to_master(terms, watcher);
  const bool attached = terms.wait && !terms.cluster_mode;

  const ApplicationRecord record = start_driver(submission, terms, attached);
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
