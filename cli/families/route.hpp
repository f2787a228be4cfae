// Routes and traffic.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> info_command();
std::unique_ptr<Command> distances_command();
std::unique_ptr<Command> route_command();
std::unique_ptr<Command> matrix_command();
std::unique_ptr<Command> index_command();
std::unique_ptr<Command> traffic_command();
std::unique_ptr<Command> failures_command();
std::unique_ptr<Command> compare_command();

inline constexpr std::array route_commands{info_command,     distances_command, route_command,
                                           matrix_command,   index_command,     traffic_command,
                                           failures_command, compare_command};

}  // namespace hibana::cli
