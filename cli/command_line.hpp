#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "output/row_format.hpp"
#include "table_flags.hpp"

namespace hibana::cli {

/// The flags that every command takes.
struct SharedFlags {
  std::optional<std::string> master;
  std::optional<std::string> partitions;
  std::vector<std::string> settings;
  std::optional<Format> format;
  std::optional<std::string> output;
  std::optional<std::string> report;
  bool timings = false;
  TableChoices tables;
  std::vector<std::string> words;  ///< The whole line, from the command's name on.
};

class Program;

/// Either a command or a program.
struct Request {
  Command* command = nullptr;
  Program* program = nullptr;
  SharedFlags flags;
  /// Keeps the settings of URLs in force, since paths are checked before there is a context.
  std::shared_ptr<void> storage;
};

/// Fills in the arguments of the command that the line names. Gives nothing if it has printed the
/// help or the version instead. Throws `InputError` on bad usage.
std::optional<Request> parse_command_line(int argc, char** argv, const Commands& commands,
                                          const std::vector<std::unique_ptr<Program>>& programs);

}  // namespace hibana::cli
