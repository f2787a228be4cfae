#pragma once

#include <cstddef>
#include <vector>

#include "hibana/graph/traffic/failures.hpp"

namespace hibana::graph::traffic {

[[nodiscard]] std::vector<Risk> list_risks(const Atlas& atlas, const SweepOptions& options);

/// Each risk and, at depth 2, each pair. Throws `InputError` for another depth or past the limit.
[[nodiscard]] std::vector<Failure> list_failures(std::size_t risks, int depth);

}  // namespace hibana::graph::traffic
