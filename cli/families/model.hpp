// Using a recommender.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> recommend_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> similar_command();
std::unique_ptr<Command> audience_command();
std::unique_ptr<Command> split_command();
std::unique_ptr<Command> evaluate_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> check_command();

inline constexpr std::array model_commands{predict_command,  recommend_command, explain_command,
                                           similar_command,  audience_command,  split_command,
                                           evaluate_command, export_command,    check_command};

}  // namespace hibana::cli
