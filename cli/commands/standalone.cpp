// `master` and `worker`.

#include "hibana/standalone.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "commands/terminal_watcher.hpp"
#include "hibana/errors.hpp"
#include "hibana/settings.hpp"
#include "program.hpp"

namespace hibana::cli {
namespace {

class Master : public Program {
 public:
  Description describe() override {
    return {.name = "master",
            .summary = "Keep the queue of a standalone cluster",
            .example = "hibana master --standby-for hibana://first",
            .arguments = {
                option("--host", "ADDRESS", options_.host, "Listen only there, and not everywhere"),
                option("--port", "N", port_, "7077 by default; 0 takes any free one"),
                option("--standby-for", "URL", options_.standby_for,
                       "Lead only while that master does not answer")}};
  }

  int run() override {
    TerminalWatcher watcher;
    options_.port = port_;
    run_master(options_, watcher);
  }

 private:
  MasterOptions options_;
  std::uint16_t port_ = standalone_port;
};

class Worker : public Program {
 public:
  Description describe() override {
    return {.name = "worker",
            .summary = "Lend this machine to a standalone cluster",
            .example = "hibana worker hibana://first:7077,second:7077 --cores 4 --memory 8g",
            .arguments = {
                positional("URL", options_.masters,
                           "hibana://HOST:PORT, and any standby after a comma"),
                option("--cores", "N", cores_, "All by default"),
                option("--memory", "SIZE", memory_, "Three quarters of the machine's by default"),
                option("--host", "ADDRESS", options_.host,
                       "Where drivers call it; by default, its address towards the master"),
                option("--work-dir", "DIR", options_.folder,
                       "For programs, spills and logs; the temporary folder by default")}};
  }

  int run() override {
    if (cores_ == 0) detail::refuse("--cores", "0", "a whole number from 1 up");
    options_.cores = cores_.value_or(0);
    if (memory_) options_.memory = bytes_in(*memory_);
    options_.command = std::filesystem::read_symlink("/proc/self/exe");
    TerminalWatcher watcher;
    run_worker(options_, watcher);
  }

 private:
  static std::uint64_t bytes_in(const std::string& size) try {
    Settings settings;
    settings.set("hibana.executor.memory", size);
    return settings.executor_memory;
  } catch (const InputError&) {
    detail::refuse("--memory", size, "a size such as 512m or 4g");
  }

  WorkerOptions options_;
  std::optional<int> cores_;
  std::optional<std::string> memory_;
};

}  // namespace

std::unique_ptr<Program> master_program() { return std::make_unique<Master>(); }
std::unique_ptr<Program> worker_program() { return std::make_unique<Worker>(); }

}  // namespace hibana::cli
