// The flags that say how tables are read. A command gets them by having an argument that names a
// table. A value may start with that argument's name, as in `--separator demands=tab`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "argument.hpp"
#include "hibana/io/table_options.hpp"

namespace hibana::cli {

struct TableChoices {
  std::map<std::string, TableOptions> by_table;
  /// The first table that was given.
  std::string main;

  /// An empty name is the main table's.
  [[nodiscard]] TableOptions of(const std::string& table) const;
};

class TableFlags {
 public:
  /// Makes the command's `arguments` also tell this object of the files that they are given.
  explicit TableFlags(std::vector<Argument>& arguments);
  TableFlags(const TableFlags&) = delete;
  TableFlags& operator=(const TableFlags&) = delete;
  ~TableFlags() = default;

  /// Those that suit the command's tables.
  [[nodiscard]] std::vector<Argument> arguments();

  /// Once the line is parsed. A flag that would have no effect is an `InputError`.
  [[nodiscard]] TableChoices settle() const;

  struct Flag;

 private:
  struct Use {
    const Flag* flag;
    std::string value;
  };

  /// The tables that a use is for. Takes any table's name off the front of its value.
  [[nodiscard]] std::vector<std::string> targets(Use& use) const;
  void protect_files(const std::string& rejects, const TableChoices& choices) const;

  /// The command's tables, in the order of its arguments.
  std::vector<std::string> tables_;
  /// By the argument's name, as in `graph` or `train`.
  std::map<std::string, std::string> paths_;
  std::vector<Use> uses_;
};

}  // namespace hibana::cli
