// Every subcommand, in the order of `hibana --help`.
#pragma once

#include <memory>

#include "families/model.hpp"
#include "families/route.hpp"
#include "families/structure.hpp"
#include "families/training.hpp"

namespace hibana::cli {

std::unique_ptr<Command> save_command();
std::unique_ptr<Command> generate_command();

inline Commands all_commands() {
  Commands commands;
  for (const auto make : route_commands) commands.push_back(make());
  for (const auto make : structure_commands) commands.push_back(make());
  commands.push_back(save_command());
  for (const auto make : training_commands) commands.push_back(make());
  for (const auto make : model_commands) commands.push_back(make());
  commands.push_back(generate_command());
  return commands;
}

}  // namespace hibana::cli
