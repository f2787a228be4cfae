#pragma once

// What a task does with its share of the failures.

#include <cstdint>
#include <span>
#include <vector>

#include "hibana/graph/traffic/failures.hpp"
#include "traffic/routing.hpp"

namespace hibana::graph::traffic {

struct SweepPlan {
  Routing normal;  ///< With its DAGs.
  std::vector<Risk> risks;
  std::vector<Failure> failures;
};

/// The highest load on an arc so far.
struct Peak {
  Flow load = 0;
  double shown = 0;  ///< Failures tie if this is equal, as it is for 0.1 + 0.2 and 0.3.
  std::uint32_t failure = no_failure;
};

struct SweepPart {
  std::vector<Peak> peaks;        ///< By arc.
  std::vector<Failure> failures;  ///< The part's own, with their results.
};

/// Throws `InputError` if the study's DAGs would pass `most_sweep_entries`.
void require_room_for_dags(const Study& study);

[[nodiscard]] SweepPart sweep(const Study& study, const SweepPlan& plan, Part part);

/// `parts` holds every part, in order.
[[nodiscard]] Sweep join(const Study& study, const SweepPlan& plan,
                         std::span<const SweepPart> parts);

}  // namespace hibana::graph::traffic
