#pragma once

#include <string>
#include <vector>

#include "hibana/properties.hpp"
#include "hibana/settings.hpp"

namespace hibana::detail {

/// The settings in effect, in order of their keys, as pages and logs may show them: with secrets
/// masked.
std::vector<Property> shown_settings(const Settings& settings);

/// Where the event log goes, by Hibana's key or else by Spark's two. Empty for nowhere. If that is
/// Spark's default, it is made here, since only then is it known to be safe.
std::string event_folder_of(const Settings& settings);

}  // namespace hibana::detail
