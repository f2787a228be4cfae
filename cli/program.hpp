// A subcommand that runs no job of its own and gives no table, so it takes no shared flags.
#pragma once

#include <memory>
#include <vector>

#include "command.hpp"

namespace hibana::cli {

class Program {
 public:
  virtual ~Program() = default;

  /// Declares the arguments, bound to members of this object.
  virtual Description describe() = 0;
  virtual void run() = 0;
};

using Programs = std::vector<std::unique_ptr<Program>>;

std::unique_ptr<Program> shell_program();

inline Programs all_programs() {
  Programs programs;
  programs.push_back(shell_program());
  return programs;
}

}  // namespace hibana::cli
