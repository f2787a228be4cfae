// What `--help` knows, as plain values, for the manual page and for completion.
#pragma once

#include <string>
#include <vector>

#include "program.hpp"

namespace hibana::cli {

struct ArgumentUsage {
  std::vector<std::string> names;  // {"-n", "--count"}, or {"GRAPH"} for a positional
  std::string value_name;          // "N" or "csv|json"; empty for a flag with no value
  std::string help;
  std::string group;  // its heading in the help, if it is not one of the command's own
  bool required = false;

  [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
};

struct Usage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<ArgumentUsage> arguments;
  std::vector<Usage> commands;
};

/// That of `hibana` itself. It is read back from the parser, in command_line.cpp.
Usage usage_of(const Commands& commands, const Programs& programs);

/// In roff, for `man`.
std::string manual_page(const Usage& program, const std::string& version);

/// What a shell should offer for the last of `words`, which follow `hibana` on its line. The first
/// line is `files`, `folders`, `words`, or `starts` for words that no space should follow. Each
/// further line has a word and, after a tab, what it means.
std::string completions(const Usage& program, const std::vector<std::string>& words);

}  // namespace hibana::cli
