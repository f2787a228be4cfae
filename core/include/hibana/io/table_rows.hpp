#pragma once

// A planned table as text, for callers that copy its rows or judge them by their own rules.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "hibana/io/table_plan.hpp"

namespace hibana {

/// Whether `read_table` takes `text` for a row, and not for a remark, a header or nothing.
[[nodiscard]] bool is_table_row(const TablePlan& plan, std::string_view text);

/// Calls `visit` with the rows that `read_table` gives for the same part, each as it was written,
/// but for its last line ending.
void read_written_rows(const TablePlan& plan, std::size_t part, std::size_t parts,
                       const LineVisitor& visit);

struct LooseRow {
  const TextFile& file;
  std::uint64_t line = 0;
  std::string_view text;
  /// Up to the last that is not empty.
  std::span<const std::string_view> fields;
};

/// Shows `visit` the rows that are not empty, remarks too, until it returns false. It refuses
/// nothing: a quote that does not enclose a whole field is text, only commas and semicolons let a
/// field span lines, and field number `most`, if that is not 0, takes the rest of its line unless
/// it is quoted.
void read_loose_rows(const TablePlan& plan, const std::function<bool(const LooseRow&)>& visit,
                     std::size_t most = 0);

}  // namespace hibana
