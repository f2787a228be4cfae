#pragma once

// What runs in the application's first container: the Java program in yarn/.

#include <string>

#include "hibana/settings.hpp"

namespace hibana::detail::yarn {

inline constexpr const char* jar_name = "hibana-yarn.jar";

/// The bytes of `hibana.yarn.jar`, or else of the built-in one. Throws `InputError` if neither is.
std::string master_jar(const Settings& settings);
/// The jar, and the node's own Hadoop.
std::string master_class_path(const Settings& settings);
/// It holds no text that a shell could misread.
std::string master_command(const Settings& settings);

}  // namespace hibana::detail::yarn
