// Every subcommand, in the order of `hibana --help`.
#pragma once

#include <memory>

#include "command.hpp"

namespace hibana::cli {

// Graphs

// Recommenders

// Inputs
std::unique_ptr<Command> generate_command();

inline Commands all_commands() {
  Commands commands;
  // Graphs

  // Recommenders

  // Inputs
  commands.push_back(generate_command());
  return commands;
}

}  // namespace hibana::cli
