#pragma once

#include <optional>
#include <vector>

#include "hibana/function_ref.hpp"
#include "table.hpp"

namespace hibana::cli {

/// The table of a command that runs no job, on standard output. `fill` writes its rows.
inline void print_table(std::optional<Format> chosen, const std::vector<Heading>& headings,
                        FunctionRef<void(RowWriter&, bool terminal)> fill) {
  Destination destination(std::nullopt);
  const bool terminal = destination.is_terminal();
  RowFormat format{chosen.value_or(terminal ? Format::table : Format::csv), terminal, {}};
  for (const Heading& heading : headings) format.columns.push_back(heading.name);
  RowWriter rows(format);
  fill(rows, terminal);
  const auto table = make_table(format, headings, destination);
  table->write(rows.take());
  table->finish();
}

}  // namespace hibana::cli
