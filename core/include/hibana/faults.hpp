#pragma once

// Losing an executor at a chosen point, to show or to test recovery. Call one of these before the
// action. The process is killed as by `Context::kill_executor`, and only once, since its
// replacement has another number. A later call for the same executor replaces the earlier one.

#include <cstdint>

namespace hibana {

class Context;

/// The executor dies when it is given its `task`th task from now, counting from 1.
void kill_executor_at_task(Context& context, int executor, int task);

/// The executor dies as soon as a loop that it runs publishes an `event::LoopStep` with this
/// `step` or a later one. That is a superstep of Pregel, or an iteration of ALS.
void kill_executor_at_step(Context& context, int executor, std::int64_t step);

}  // namespace hibana
