#pragma once

// What a caller does before it joins the queue.

#include <string>

#include "driver/master.hpp"
#include "standalone/masters.hpp"
#include "standalone/messages.hpp"

namespace hibana::detail::standalone {

/// In the environment of a driver that a worker runs, this is the id of that worker's claim.
inline constexpr const char* parent_variable = "HIBANA_STANDALONE_CLAIM";

/// From the master that leads. Throws `InputError` for a wrong secret, and `JobError` if none does.
Overview survey(const Masters& masters);

/// The claim of a driver that is this process, with a slot for each executor. Each of these two
/// throws `InputError`, with the figures, if the workers could never hold it.
Claim claim_for_executors(const Overview& view, const Settings& settings, const Master& master);
/// For cluster mode. Its home is the least busy of the workers that would do.
Claim claim_for_driver(const Overview& view, const Settings& settings, const Master& master,
                       Share driver);

}  // namespace hibana::detail::standalone
