// The commands that describe the others: `manual` and `completion`.
#include <string>
#include <string_view>

#include "commands.hpp"
#include "output/destination.hpp"
#include "program.hpp"
#include "usage/shell_scripts.hpp"
#include "usage/usage.hpp"

namespace hibana::cli {
namespace {

int print(std::string_view text) {
  Destination destination(std::nullopt);
  destination.write(text);
  destination.commit();
  return 0;
}

class Manual : public Program {
 public:
  Description describe() override {
    return {.name = "manual",
            .summary = "Print the manual page, for man to show",
            .example = "hibana manual | man -l -"};
  }

  int run() override {
    return print(manual_page(usage_of(all_commands(), all_programs()), HIBANA_VERSION));
  }
};

class Completion : public Program {
 public:
  Description describe() override {
    return {
        .name = "completion",
        .summary = "Print the script with which a shell completes this command",
        .example = "hibana completion bash >> ~/.bashrc",
        .arguments = {required(choice(
            "SHELL", script_, {{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}},
            "The shell that will read it"))}};
  }

  int run() override { return print(script_); }

 private:
  std::string_view script_;
};

}  // namespace

std::unique_ptr<Program> manual_program() { return std::make_unique<Manual>(); }
std::unique_ptr<Program> completion_program() { return std::make_unique<Completion>(); }

}  // namespace hibana::cli
