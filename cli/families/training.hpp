// Making a recommender.
#pragma once

#include <array>

#include "command.hpp"

namespace hibana::cli {

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> tune_command();

inline constexpr std::array training_commands{train_command, tune_command};

}  // namespace hibana::cli
