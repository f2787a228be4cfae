// Executors that are the driver's own children.

#include <fmt/format.h>
#include <sys/wait.h>

#include <cerrno>

#include "cluster/child_launcher.hpp"
#include "cluster/losses.hpp"
#include "hibana/executor_command.hpp"

namespace hibana::detail {
namespace {

class ProcessLauncher final : public ChildLauncher {
  std::unique_ptr<Child> launch(const Ticket& ticket) override {
    Execution command =
        chosen_.empty() ? Execution{.words = {program_invocation_name}, .program = "/proc/self/exe"}
                        : Execution{.words = chosen_};
    command.words.emplace_back(executor_flag);
    auto child = std::make_unique<Child>(std::move(command));
    child->tell(bytes_of(ticket));  // If it fails, `fate` says why.
    return child;
  }

  [[nodiscard]] Loss loss_of(int status) const override {
    if (WIFSIGNALED(status)) return loss_by_signal(WTERMSIG(status));
    return {fmt::format("its process exited with status {}", WEXITSTATUS(status)), true};
  }

  Words chosen_ = chosen_executor_command();
};

}  // namespace

std::unique_ptr<Launcher> make_process_launcher() { return std::make_unique<ProcessLauncher>(); }

}  // namespace hibana::detail
