// Every subcommand, in the order of `hibana --help`.
#pragma once

#include <memory>

#include "command.hpp"

namespace hibana::cli {

// Graphs
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> distances_command();
std::unique_ptr<Command> route_command();
std::unique_ptr<Command> matrix_command();
std::unique_ptr<Command> traffic_command();
std::unique_ptr<Command> failures_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> pagerank_command();
std::unique_ptr<Command> components_command();

// Recommenders
std::unique_ptr<Command> train_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> recommend_command();
std::unique_ptr<Command> evaluate_command();

// Inputs
std::unique_ptr<Command> generate_command();

inline Commands all_commands() {
  Commands commands;
  // Graphs
  commands.push_back(info_command());
  commands.push_back(distances_command());
  commands.push_back(route_command());
  commands.push_back(matrix_command());
  commands.push_back(traffic_command());
  commands.push_back(failures_command());
  commands.push_back(compare_command());
  commands.push_back(pagerank_command());
  commands.push_back(components_command());

  // Recommenders
  commands.push_back(train_command());
  commands.push_back(predict_command());
  commands.push_back(recommend_command());
  commands.push_back(evaluate_command());

  // Inputs
  commands.push_back(generate_command());
  return commands;
}

}  // namespace hibana::cli
