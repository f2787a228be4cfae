#pragma once

// What a user should hear beside the answer to a question about routes or traffic.

#include <optional>
#include <string>

#include "hibana/graph/routes/alternatives.hpp"
#include "hibana/graph/traffic/failures.hpp"

namespace hibana::graph {

/// Throws an `InputError` if the limit is negative or looks like a percentage, as 80 does. Taken as
/// a fraction, that would let every overload pass.
void check_max_utilization(double limit);

/// Tells of demands that have no route. With `max_utilization`, returns what `find_breach` does; it
/// is an `InputError` if there are no demands, or if the check would pass although a link that
/// carries traffic has no capacity. The limit is taken as it is, however large.
[[nodiscard]] std::optional<std::string> review(const Atlas& atlas, const Loads& loads,
                                                std::optional<double> max_utilization,
                                                Notices& notices);
[[nodiscard]] std::optional<std::string> review(const Atlas& atlas, const Sweep& sweep,
                                                std::optional<double> max_utilization,
                                                Notices& notices);

/// Each has something to say if the options ask for risk groups and the atlas has none.
[[nodiscard]] std::optional<std::string> missing_groups(const Atlas& atlas,
                                                        const PairOptions& options);
[[nodiscard]] std::optional<std::string> missing_groups(const Atlas& atlas,
                                                        const SweepOptions& options);

/// Traffic with no route loads nothing, so the loads alone would look reassuring.
[[nodiscard]] std::optional<std::string> stranding(const Sweep& sweep);

}  // namespace hibana::graph
