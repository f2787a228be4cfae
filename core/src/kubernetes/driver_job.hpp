#pragma once

// In cluster mode the driver is the one pod of a job, which also owns its Secret.

#include <string>

#include "cluster/bundle.hpp"
#include "kubernetes/admission.hpp"
#include "submit/terms.hpp"

namespace hibana::detail::kubernetes {

/// What stands before each line of standard error in the log of the job `name`.
std::string mark_of(const std::string& name);

/// What the driver asks of the cluster, as the job `name`.
Demand driver_of(const Terms& terms, const std::string& name);

/// Returns the note of its upload, or nothing if it needed none. If it throws, it leaves nothing.
std::string start_driver_job(Api& api, const Terms& terms, const std::string& name,
                             const Bundle& bundle);

}  // namespace hibana::detail::kubernetes
