// The structure of a whole graph.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> pagerank_command();
std::unique_ptr<Command> components_command();

inline constexpr std::array structure_commands{pagerank_command, components_command};

}  // namespace hibana::cli
