#include "plan/stage_name.hpp"

#include <fmt/format.h>

#include <iterator>

namespace hibana::detail {

std::string name_of(const Stage& stage) {
  constexpr std::ptrdiff_t at_each_end = 5;
  const auto left_out = std::ssize(stage.steps) - 2 * at_each_end;
  std::string name;
  std::ptrdiff_t index = 0;
  for (const auto& [id, step] : stage.steps) {  // Parents are older than their children.
    const std::ptrdiff_t at = index++ - at_each_end;
    if (left_out < 2 || at < 0 || at >= left_out) {
      name += (name.empty() ? "" : " > ") + step->name;
    } else if (at == 0) {
      name += fmt::format(" > ({} more)", left_out);
    }
  }
  return name;
}

std::string place_of(const Stage& stage, int partition) {
  return fmt::format("partition {} of {}", partition, name_of(stage));
}

}  // namespace hibana::detail
