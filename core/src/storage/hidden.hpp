#pragma once

#include <random>
#include <string>
#include <string_view>

#include "hibana/io/paths.hpp"

namespace hibana::detail {

inline constexpr std::string_view hidden_prefix = ".hibana-";

/// A new name beside `target`, which readers of the folder skip.
inline std::string hidden_beside(const std::string& target) {
  std::random_device random;
  return join_path(parent_of(target), hidden_prefix) + std::to_string(random()) +
         std::to_string(random());
}

}  // namespace hibana::detail
