#pragma once

#include <string_view>

namespace hibana::detail::yarn {

/// The application master, which cmake/application_master.cmake builds from yarn/. It is empty if
/// that had no Maven.
std::string_view built_in_jar();

}  // namespace hibana::detail::yarn
