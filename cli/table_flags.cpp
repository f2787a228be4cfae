#include "table_flags.hpp"

#include <algorithm>
#include <ranges>

#include "hibana/ascii.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "output/input_guard.hpp"

namespace hibana::cli {

struct TableFlags::Flag {
  std::string name;
  std::string value_name;
  std::string help;
  /// The tables that it suits, each between spaces.
  std::string tables;
  std::function<void(TableOptions&, const std::string&)> set;
  /// Whether a bare value is for every table, and not just for the first that it suits.
  bool for_all = false;

  [[nodiscard]] bool suits(const std::string& table) const {
    return tables.contains(' ' + table + ' ');
  }
};

namespace {

using Flag = TableFlags::Flag;

Flag column_flag(const std::string& word, std::string role, const std::string& help,
                 std::string tables) {
  const auto choose = [role = std::move(role)](TableOptions& options, const std::string& value) {
    options.columns[role] = value;
  };
  return {"--" + word + "-column", "COLUMN", help + ", by heading or position", std::move(tables),
          choose};
}

Flag yes_or_no_flag(const std::string& name, std::optional<bool> TableOptions::* option,
                    std::string help, std::string tables) {
  const auto set = [=](TableOptions& options, const std::string& value) {
    if (value != "yes" && value != "no") detail::refuse(name, value, "yes or no");
    options.*option = value == "yes";
  };
  return {name, "yes|no", std::move(help), std::move(tables), set};
}

const std::vector<Flag>& all_flags() {
  static const std::vector<Flag> flags = [] {
    const std::string links = " file graph old new ";
    const std::string rows = links + "demands costs pairs ratings test history ";
    const std::string all = rows + "from to titles allow deny users ";
    return std::vector<Flag>{
        {"--encoding", "NAME", "Of files with no byte-order mark, such as windows-1252 (UTF-8)",
         all, [](TableOptions& options, const std::string& value) { options.encoding = value; },
         true},
        {"--decimal", "point|comma", "The decimal mark; the other may group thousands", rows,
         [](TableOptions& options, const std::string& value) {
           options.decimal = decimal_mark_named(value);
         },
         true},
        {"--separator", "NAME", "comma, tab, semicolon, bar, space or ::", all,
         [](TableOptions& options, const std::string& value) {
           options.separator = separator_named(value);
         }},
        yes_or_no_flag("--header", &TableOptions::header, "Whether the first row holds headings",
                       all),
        yes_or_no_flag("--backslash-escapes", &TableOptions::backslash_escapes,
                       "Whether a backslash inside quotes escapes, as Spark writes it", all),
        column_flag("from", "from", "The start", links + "demands costs vertex-pairs "),
        column_flag("to", "to", "The end", links + "demands costs vertex-pairs "),
        column_flag("name", "name", "A link's name", links + "costs "),
        column_flag("capacity", "capacity", "A link's capacity", links),
        column_flag("groups", "groups", "A link's shared-risk groups", links),
        column_flag("volume", "volume", "A demand's volume", " demands "),
        column_flag("cost", "cost", "The new cost", " costs "),
        column_flag("id", "id", "The ids of a list", " from to titles allow deny users "),
        {"--skip-bad-rows", "FILE", "Skip bad rows, and list them in this file", rows,
         [](TableOptions& options, const std::string& value) { options.rejects = value; }}};
  }();
  return flags;
}

/// `GRAPH` gives `graph`, and `--costs` gives `costs`.
std::string word_of(const Argument& argument) {
  return in_lower_case(argument.name.substr(argument.name.find_first_not_of('-')));
}

}  // namespace

TableOptions TableChoices::of(const std::string& table) const {
  const auto found = by_table.find(table.empty() ? main : table);
  return found == by_table.end() ? TableOptions() : found->second;
}

TableFlags::TableFlags(std::vector<Argument>& arguments) {
  for (Argument& argument : arguments) {
    const bool is_positional = !argument.name.starts_with('-');
    if (!is_positional && argument.value_name != "FILE" && argument.value_name != "DIR") continue;
    const std::string word = word_of(argument);
    // The --test of `split` is written, not read.
    const bool is_table = all_flags()[0].suits(word) && (is_positional || !argument.required);
    if (is_table) tables_.push_back(word);
    if (!is_table && is_positional) continue;
    argument.store = [this, word, store = argument.store](const std::string& path) {
      store(path);
      paths_[word] = path;
    };
  }
}

std::vector<Argument> TableFlags::arguments() {
  std::vector<Argument> arguments;
  for (const Flag& flag : all_flags()) {
    if (std::ranges::none_of(tables_, [&](const auto& table) { return flag.suits(table); }))
      continue;
    const auto note = [this, &flag](const std::string& value) { uses_.push_back({&flag, value}); };
    arguments.push_back({flag.name, flag.value_name, flag.help, note, true});
  }
  if (tables_.size() > 1) {
    arguments[0].help += ". Each of these flags takes TABLE=VALUE for just one of:";
    for (const std::string& table : tables_) arguments[0].help += " " + table;
  }
  return arguments;
}

std::vector<std::string> TableFlags::targets(Use& use) const {
  const Flag& flag = *use.flag;
  const std::string prefix = use.value.substr(0, use.value.find('='));
  const bool named = prefix != use.value && std::ranges::contains(tables_, prefix);
  if (named) use.value.erase(0, prefix.size() + 1);
  std::vector<std::string> found;
  for (const std::string& table : tables_) {
    // The pairs of `matrix` are vertices.
    const bool suits = flag.suits(table) || (table == "pairs" && flag.suits("vertex-pairs"));
    const bool wanted = named ? table == prefix : flag.for_all || found.empty() || table == "new";
    if (suits && wanted && paths_.contains(table)) found.push_back(table);
  }
  if (found.empty()) throw InputError(flag.name + ": no table that it suits is given");
  return found;
}

void TableFlags::protect_files(const std::string& rejects, const TableChoices& choices) const {
  for (const auto& [word, path] : paths_) {
    refuse_to_replace(path, rejects, "--skip-bad-rows");
    // A folder that is written, such as a model's, is replaced with all that it holds.
    if (!std::ranges::contains(tables_, word) &&
        is_same_place(path, parent_of(absolute_path(rejects)))) {
      throw InputError("--skip-bad-rows: " + rejects + " is in the folder of --" + word +
                       "; choose another path");
    }
    if (!is_same_place(path, rejects)) continue;
    throw InputError("--skip-bad-rows: " + rejects + " is also the " + word +
                     " file; choose another path");
  }
  const auto shares = [&](const TableOptions& options) {
    return !options.rejects.empty() && is_same_place(options.rejects, rejects);
  };
  if (std::ranges::count_if(choices.by_table | std::views::values, shares) > 1) {
    throw InputError("--skip-bad-rows: give each table its own file, as in " + tables_[0] + "=" +
                     rejects);
  }
}

TableChoices TableFlags::settle() const {
  TableChoices choices;
  const auto given =
      std::ranges::find_if(tables_, [&](const auto& table) { return paths_.contains(table); });
  if (given != tables_.end()) choices.main = *given;
  // A value for one table outranks a bare one, in whichever order they come.
  std::vector<Use> uses = uses_;
  std::ranges::stable_partition(uses, [](const Use& use) { return !use.value.contains('='); });
  for (Use& use : uses) {
    for (const std::string& table : targets(use)) use.flag->set(choices.by_table[table], use.value);
  }
  for (const TableOptions& options : choices.by_table | std::views::values) {
    if (!options.rejects.empty()) protect_files(options.rejects, choices);
  }
  return choices;
}

}  // namespace hibana::cli
