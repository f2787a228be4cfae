#pragma once

// A program's recipes as steps that the real executors run.

#include <vector>

#include "plan/plan.hpp"
#include "program.hpp"

namespace hibana::simulation {

/// What a schedule does to users' code. The operators find it through `current`.
struct Hazards {
  static inline Hazards* current = nullptr;

  Dice& dice;
  int mishaps = 0;       ///< How many more times sound code may throw or crash.
  bool crashed = false;  ///< Set by code that would have ended its process.
  int resumptions = 0;   ///< Loop partitions that went on from a checkpoint.
};

/// The node of recipe `index`. A shuffle or loop has another, one below, that it reads.
inline detail::NodeId node_of(int index) { return 2 * detail::NodeId{index} + 2; }

/// One or two steps, the dataset's own last.
std::vector<detail::Step> steps_of(const Program& program, int index);
/// Makes a step one that has these rows and no parents, as `checkpoint()` does.
void cut_off(detail::Step& step, const Partitions& rows);
/// A cache and an action that both cut their rows into pages of two.
detail::Caching small_page_caching(bool replicated);
detail::Step collecting(detail::NodeId id, const detail::Step& dataset);

}  // namespace hibana::simulation
