#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "hibana/errors.hpp"
#include "program.hpp"

namespace hibana::cli {
namespace {

/// The wheel's command names its own Python, and a build puts one beside the command.
std::string python_with_hibana() {
  if (const char* named = std::getenv("HIBANA_PYTHON")) return named;
  const auto built =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("hibana-python");
  return exists(built) ? built.string() : "python3";
}

/// Every flag is one of Spark's settings, and Python is given them as `KEY=VALUE`.
class Shell : public Program {
 public:
  Description describe() override {
    return {
        .name = "shell",
        .summary = "Open Python with `sc` and `spark` ready",
        .example = "hibana shell --num-executors 2 --executor-memory 1g",
        .arguments = {
            setting("--master", "URL", "spark.master",
                    "local[N], local[*] (the default) or local-cluster[EXECUTORS,CORES,MB]"),
            setting("--name", "NAME", "spark.app.name", "The application's name"),
            setting("--num-executors", "N", "spark.executor.instances",
                    "Start this many executor processes"),
            setting("--executor-cores", "N", "spark.executor.cores", "The cores of each executor"),
            setting("--executor-memory", "SIZE", "spark.executor.memory",
                    "The memory of each executor, such as 2g"),
            setting("--partitions", "N", "spark.default.parallelism",
                    "How many parts to cut the work into"),
            setting("--py-files", "LIST", "spark.submit.pyFiles",
                    "Python files or archives for the executors, joined by commas"),
            option("--conf", "KEY=VALUE", settings_, "Change a setting; may be repeated")}};
  }

  void run() override {
    std::vector<std::string> words = {
        python_with_hibana(), "-i", "-c",
        "sc, spark = __import__('hibana.shell').shell.open_session()"};
    words.append_range(settings_);
    words.append_range(flags_);  // Last, so that a flag overrides --conf.
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    throw JobError(fmt::format("cannot run {}: {}; set HIBANA_PYTHON to a Python that has hibana",
                               words.front(), std::generic_category().message(errno)));
  }

 private:
  Argument setting(std::string name, std::string value_name, std::string key, std::string help) {
    return {.name = std::move(name),
            .value_name = std::move(value_name),
            .help = std::move(help),
            .store = [this, key = std::move(key)](const std::string& value) {
              flags_.push_back(key + "=" + value);
            }};
  }

  std::vector<std::string> settings_;
  std::vector<std::string> flags_;
};

}  // namespace

std::unique_ptr<Program> shell_program() { return std::make_unique<Shell>(); }

}  // namespace hibana::cli
