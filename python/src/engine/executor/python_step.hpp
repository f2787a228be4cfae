#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/executor/worker_pool.hpp"
#include "hibana/accumulator.hpp"
#include "hibana/broadcast.hpp"
#include "hibana/plan/task.hpp"

namespace hibana::python {

/// A Python broadcast: a chunk of one element.
struct SharedValue {
  std::int64_t id = 0;
  std::shared_ptr<const std::string> chunk;
};

/// For each partition of a step, what it added to Python's accumulators.
using Tallies = Accumulator<std::vector<std::string>>;

/// A chain of Python operators.
struct PythonStep {
  Workers workers;
  std::string name;
  Broadcast<std::string> program;
  int parents = 0;
  std::vector<Broadcast<SharedValue>> broadcasts;
  std::optional<Tallies> tallies;
};

/// Has a worker compute a partition from the chunks of the step's parents, which it reads in turn.
void run_python_step(detail::Task& task, detail::Sink sink, const PythonStep& step);

}  // namespace hibana::python
