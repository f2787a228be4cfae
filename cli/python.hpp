#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace hibana::cli {

/// The wheel's command names its own Python, and a build puts one beside the command.
inline std::string python_with_hibana() {
  if (const char* named = std::getenv("HIBANA_PYTHON")) return named;
  const auto built =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("hibana-python");
  return exists(built) ? built.string() : "python3";
}

}  // namespace hibana::cli
