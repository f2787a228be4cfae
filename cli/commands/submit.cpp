#include <fmt/format.h>

#include <csignal>
#include <string>
#include <vector>

#include "commands/terminal_watcher.hpp"
#include "hibana/errors.hpp"
#include "master_help.hpp"
#include "program.hpp"
#include "python.hpp"

namespace hibana::cli {
namespace {

class Submit : public Program {
 public:
  Description describe() override {
    return {
        .name = "submit",
        .summary = "Run a C++ program or a Python file: submit [OPTIONS] PROGRAM [ARGUMENTS]",
        .example = "hibana submit --master slurm --num-executors 8 --executor-memory 4g count.py",
        .arguments = {
            property("--master", "URL", "spark.master", master_help),
            property("--deploy-mode", "client|cluster", "spark.submit.deployMode",
                     "Whether the driver runs here (the default) or on its own, with logs"),
            property("--name", "NAME", "spark.app.name", "The application's name"),
            property("--num-executors", "N", "spark.executor.instances", "2 by default"),
            property("--executor-cores", "N", "spark.executor.cores", "For each; 1 by default"),
            property("--executor-memory", "SIZE", "spark.executor.memory",
                     "For each; 1g by default"),
            property("--total-executor-cores", "N", "spark.cores.max",
                     "As many executors as have this many cores in all"),
            property("--driver-memory", "SIZE", "spark.driver.memory",
                     "As much as an executor's by default"),
            property("--driver-cores", "N", "spark.driver.cores", "On a cluster; 1 by default"),
            property("--queue", "NAME", "hibana.queue", "The Slurm partition or YARN queue"),
            property("--files", "LIST", "spark.files", "Files for the tasks, joined by commas"),
            property("--py-files", "LIST", "spark.submit.pyFiles",
                     "Python files or archives, joined by commas"),
            option("-c,--conf", "KEY=VALUE", assignments_, "Change a setting; may be repeated"),
            option("--properties-file", "FILE", file_, "Read this and not spark-defaults.conf"),
            flag("--no-wait", no_wait_, "Print the application's id and return at once")}};
  }

  std::vector<std::string>* rest() override { return &words_; }

  int run() override {
    std::signal(SIGPIPE, SIG_DFL);  // The driver would inherit that it is ignored.
    TerminalWatcher watcher;
    const auto [status, waited] = submit(submission(), watcher);
    if (!waited) {
      watcher.output(status.id + '\n');
      return 0;
    }
    if (status.state == ApplicationState::killed) {
      tell("error", status.id + " was killed");
    } else if (!status.exit_status) {
      tell("error", status.id + " was lost: it was cancelled, its host died, or its host cannot " +
                        "see the list of applications in XDG_STATE_HOME");
    }
    return status.exit_status.value_or(1);
  }

 private:
  /// Each of spark-submit's flags only sets a property.
  Argument property(const char* name, const char* value_name, const char* key, const char* help) {
    return {.name = name,
            .value_name = value_name,
            .help = help,
            .store = [this, key](const std::string& value) { flags_.emplace_back(key, value); }};
  }

  /// The flags come after --conf, and so override it.
  Submission submission() const {
    if (words_.empty()) throw InputError("PROGRAM is required; see hibana submit --help");
    if (words_.front().starts_with('-')) {
      throw InputError(
          fmt::format("there is no flag {}; see hibana submit --help", words_.front()));
    }
    Submission made{.program = words_.front(),
                    .arguments = {words_.begin() + 1, words_.end()},
                    .properties_file = file_,
                    .python = python_with_hibana()};
    for (const std::string& assignment : assignments_) {
      const auto equals = assignment.find('=');
      if (equals == std::string::npos) {
        throw InputError(fmt::format("--conf: \"{}\" is not KEY=VALUE", assignment));
      }
      made.properties.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
    }
    made.properties.append_range(flags_);
    if (no_wait_) made.properties.emplace_back("spark.yarn.submit.waitAppCompletion", "false");
    return made;
  }

  std::vector<Property> flags_;
  std::vector<std::string> assignments_;
  std::string file_;
  bool no_wait_ = false;
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Program> submit_program() { return std::make_unique<Submit>(); }

}  // namespace hibana::cli
