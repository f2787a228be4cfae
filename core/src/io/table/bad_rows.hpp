#pragma once

// A task that meets a bad row does not know its line, nor whether it is the first. So the table is
// read again from its start, which keeps all counting and agreement off the path of a good file.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hibana/function_ref.hpp"
#include "hibana/io/table_reader.hpp"

namespace hibana {

// These causes put other rows in doubt too, so they are never skipped.
inline constexpr std::string_view changed_header =
    "this line repeats the header with its columns or units changed; give all rows the same, or "
    "rename the headings if it is a row";
inline constexpr std::string_view header_of_other_columns =
    "this line is a header whose columns, order or units differ from those above; give all rows "
    "the same";
inline constexpr std::string_view header_or_row =
    "this line could be a header in other words, or a row; remove it, or quote just its first id "
    "if it is a row";
inline constexpr std::string_view ditto_marks =
    "a lone quote, as for a ditto mark, joins what follows it into one field; write out what it "
    "stands for";

struct BadTableRow {
  std::size_t file = 0;    ///< Among the plan's.
  std::uint64_t line = 0;  ///< From 1.
  Stretch extent;          ///< For the file's `skipped`.
  std::string_view text;
  std::string_view cause;
};

using BadRowVisitor = FunctionRef<void(const BadTableRow&)>;

/// Shows `visit` every bad row of the table, in order.
void find_bad_rows(const TablePlan& plan, const TableReading& reading, BadRowVisitor visit);

/// Forgets the ids that were read, so that a search takes no more memory than a batch.
void reset_encoders(const TableReading& reading);

/// Throws for the first bad row, if there is one.
void throw_first_fault(const TablePlan& plan, const TableReading& reading);

}  // namespace hibana
