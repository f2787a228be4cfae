// A subcommand that runs no job of its own, so it takes no shared flags.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "command.hpp"

namespace hibana::cli {

class Program {
 public:
  virtual ~Program() = default;

  /// Declares the arguments, bound to members of this object.
  virtual Description describe() = 0;
  /// If not null, it gets the first word that is none of the flags, and all words after that.
  virtual std::vector<std::string>* rest() { return nullptr; }
  /// Returns the exit status.
  virtual int run() = 0;
};

using Programs = std::vector<std::unique_ptr<Program>>;

std::unique_ptr<Program> shell_program();
std::unique_ptr<Program> submit_program();
std::unique_ptr<Program> applications_program();
std::unique_ptr<Program> logs_program();
std::unique_ptr<Program> kill_program();
std::unique_ptr<Program> history_program();
std::unique_ptr<Program> master_program();
std::unique_ptr<Program> worker_program();
std::unique_ptr<Program> completion_program();
std::unique_ptr<Program> manual_program();

inline Programs all_programs() {
  Programs programs;
  for (const auto make :
       {shell_program, submit_program, applications_program, logs_program, kill_program,
        history_program, master_program, worker_program, completion_program, manual_program}) {
    programs.push_back(make());
  }
  return programs;
}

}  // namespace hibana::cli
