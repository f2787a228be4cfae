// Using a recommender.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> recommend_command();
std::unique_ptr<Command> evaluate_command();

inline constexpr std::array model_commands{predict_command, recommend_command, evaluate_command};

}  // namespace hibana::cli
