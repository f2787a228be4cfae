#pragma once

#include "submit/terms.hpp"

namespace hibana::detail {

/// A size as a property takes it.
std::string size_setting(std::uint64_t bytes);

/// Whether a resource manager is to run the driver.
bool driver_leaves(const Terms& terms);

/// Settles the sizes that depend on each other. Throws `InputError`, with the figures, if the
/// machine or the cluster cannot give them, or a process could not start in them.
void fit_to_master(Terms& terms, ApplicationWatcher& watcher);

}  // namespace hibana::detail
