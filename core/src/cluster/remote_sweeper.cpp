#include "cluster/remote_sweeper.hpp"

#include <filesystem>

#include "hibana/errors.hpp"
#include "hibana/executor_command.hpp"

namespace hibana::detail {
namespace {

constexpr const char* sweep_variable = "HIBANA_SWEEP";
constexpr std::string_view after_the_end = R"(remains=$(cat); printf %s "$remains" | "$@")";

Words this_program() try {
  Words words = chosen_executor_command();
  if (words.empty()) words = {std::filesystem::read_symlink("/proc/self/exe")};
  words.emplace_back(executor_flag);
  return words;
} catch (const JobError&) {
  return {};
}

}  // namespace

RemoteSweeper::RemoteSweeper(const ResourceManager& manager, const std::string& remains) {
  const Words program = this_program();
  if (program.empty()) return;
  Execution command{.words = shell_script(after_the_end, program),
                    .output = no_stream,
                    .errors = no_stream,
                    .detached = true};
  set_variable(command.environment, sweep_variable, manager.name());
  shell_.emplace(std::move(command)).tell(remains);
}

RemoteSweeper::~RemoteSweeper() {
  if (shell_) shell_->kill();
}

void sweep_if_asked() {
  const std::string name = variable(sweep_variable);
  if (name.empty()) return;
  std::string remains;
  std::string piece(1 << 16, '\0');
  for (ssize_t size = 0; (size = read(STDIN_FILENO, piece.data(), piece.size())) > 0;) {
    remains.append(piece, 0, size);
  }
  manager_named(name).sweep(remains);
  _exit(0);
}

}  // namespace hibana::detail
