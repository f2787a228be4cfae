#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/settings.hpp"
#include "master_help.hpp"
#include "program.hpp"
#include "python.hpp"

namespace hibana::cli {
namespace {

class Shell : public Program {
 public:
  Description describe() override {
    return {.name = "shell",
            .summary = "Open Python with `sc` and `spark` ready",
            .example = "hibana shell --num-executors 2 --executor-memory 1g",
            .arguments = {
                option("--master", "URL", master_, master_help),
                option("--num-executors", "N", executors_, "Start this many executor processes"),
                option("--executor-cores", "N", cores_, "The cores of each; 1 by default"),
                option("--executor-memory", "SIZE", memory_, "The memory of each, such as 2g"),
                option("--partitions", "N", partitions_, "How many parts to cut the work into"),
                option("--name", "NAME", name_, "The application's name"),
                option("--py-files", "LIST", files_, "Python files or archives, joined by commas"),
                option("--conf", "KEY=VALUE", settings_, "Change a setting; may be repeated")}};
  }

  int run() override {
    std::vector<std::string> words = {
        python_with_hibana(), "-i", "-c",
        "sc, spark = __import__('hibana.shell').shell.open_session()"};
    words.append_range(settings());
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    throw JobError(fmt::format("cannot run {}: {}; set HIBANA_PYTHON to a Python that has hibana",
                               words.front(), std::generic_category().message(errno)));
  }

 private:
  using Given = std::optional<std::string>;

  /// The flags come after --conf, and so override it.
  std::vector<std::string> settings() const {
    std::vector<std::string> all = settings_;
    const auto add = [&](const char* key, const Given& value) {
      if (value) all.push_back(fmt::format("{}={}", key, *value));
    };
    add("spark.master", master());
    if (executors_) add("spark.executor.instances", std::to_string(*executors_));
    if (cores_) add("spark.executor.cores", std::to_string(*cores_));
    add("spark.executor.memory", memory_);
    add("spark.default.parallelism", partitions_);
    add("spark.app.name", name_);
    add("spark.submit.pyFiles", files_);
    return all;
  }

  static bool takes_sizes(std::string_view url) {
    return url == "local-cluster" || !url.starts_with("local");
  }

  /// The defaults are Spark's.
  Given master() const {
    if ((!executors_ && !cores_) || (master_ && takes_sizes(*master_))) return master_;
    if (master_) {
      throw InputError(
          "--master already says how many executors and cores there are; give it, or "
          "--num-executors and --executor-cores");
    }
    Settings sizes;
    sizes.set("hibana.executor.memory", memory_.value_or("1g"));
    return fmt::format("local-cluster[{},{},{}]", executors_.value_or(2), cores_.value_or(1),
                       sizes.executor_memory >> 20U);
  }

  Given master_;
  std::optional<int> executors_;
  std::optional<int> cores_;
  Given memory_;
  Given partitions_;
  Given name_;
  Given files_;
  std::vector<std::string> settings_;
};

}  // namespace

std::unique_ptr<Program> shell_program() { return std::make_unique<Shell>(); }

}  // namespace hibana::cli
