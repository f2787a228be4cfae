#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hibana/settings.hpp"
#include "kubernetes/json.hpp"

namespace hibana::detail::kubernetes {

struct PodState {
  enum class Phase : std::uint8_t {
    waiting,
    hopeless,  ///< Kubernetes would keep it waiting for ever.
    running,
    ended,
  };

  Phase phase = Phase::waiting;
  /// What keeps it waiting, or what else than the program ended it. Empty if nothing is amiss.
  std::string cause;
  std::optional<int> exit_status;
  std::string last_lines;  ///< Of its log, if it failed.
};

PodState state_of_pod(const Json& pod);

/// How many seconds a pod may wait. Throws `InputError` for a bad setting.
double start_timeout(const Settings& settings);
/// The state, once the pod has waited so long.
PodState after_waiting(PodState state, double seconds, double timeout);

}  // namespace hibana::detail::kubernetes
