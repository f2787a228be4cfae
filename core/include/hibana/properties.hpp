#pragma once

// Settings under Spark's names, and what `hibana submit` gives to the program that it runs.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hibana/settings.hpp"

namespace hibana {

/// A key and its value.
using Property = std::pair<std::string, std::string>;

/// The same in the form that `Settings::set` takes. A `hibana.*` key is in that form already. Any
/// other gives nothing unless it is one of Spark's that Hibana has an equal of.
std::optional<Property> as_setting(const Property& property);

/// What this program was submitted with, under Spark's names where there are any.
std::vector<Property> submitted_properties();

/// The defaults, changed by those. `run` starts from these; pass them to a `Context` of your own.
Settings submitted_settings();

/// The path of the copy of a file of `--files`, on the driver or in a task. Throws `InputError` if
/// none has that name.
std::string submitted_file(std::string_view name);

}  // namespace hibana
