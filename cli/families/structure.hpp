// The structure of a whole graph.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> pagerank_command();
std::unique_ptr<Command> components_command();
std::unique_ptr<Command> communities_command();
std::unique_ptr<Command> clustering_command();
std::unique_ptr<Command> betweenness_command();

inline constexpr std::array structure_commands{pagerank_command, components_command,
                                               communities_command, clustering_command,
                                               betweenness_command};

}  // namespace hibana::cli
