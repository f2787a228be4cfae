#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/ascii.hpp"
#include "hibana/io/table_plan.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {

using Requests = std::span<const ColumnRequest>;

inline constexpr std::size_t most_title_rows = 20;

/// What may follow a usual name of a column of ids.
inline constexpr auto id_endings = std::to_array<std::string_view>(
    {"", "id", "node", "nodeid", "vertex", "vertexid", "idx", "index", "key", "name"});

/// A letter, a digit or any byte beyond ASCII.
[[nodiscard]] inline bool is_kept_in_key(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || is_ascii_digit(c) ||
         (lower_case(c) >= 'a' && lower_case(c) <= 'z');
}

/// A heading without case, punctuation or a unit in brackets: `Cost (ms)` gives `cost`.
[[nodiscard]] std::string heading_key(std::string_view heading);

/// What follows the key, without case, blanks or brackets: `Cost (ms)` gives `ms`.
[[nodiscard]] std::string heading_unit(std::string_view heading);

/// Whether the units are equal, if both have one.
[[nodiscard]] bool same_unit(std::string_view one, std::string_view other);

/// Whether the keys are equal, and so are the units.
[[nodiscard]] bool same_heading(std::string_view one, std::string_view other);

[[nodiscard]] bool same_headings(std::span<const std::string> one,
                                 std::span<const std::string> other);

/// Whether a heading is that of a row's own number, such as `id` or `index`.
[[nodiscard]] bool names_row_number(std::string_view heading);

/// Whether a heading is that of a moment, such as `timestamp` or `year`.
[[nodiscard]] bool names_moment(std::string_view heading);

/// How well a heading fits a column's usual names, if at all. Lower is better.
[[nodiscard]] std::optional<std::size_t> match_heading(std::string_view heading,
                                                       std::span<const std::string> names,
                                                       CellKind kind);

[[nodiscard]] bool names_required(std::span<const std::string> cells, Requests requests);

/// Whether a leading cell of the first row comes up again, as ids do and headings do not.
[[nodiscard]] bool first_row_recurs(SampleRows rows);

/// The leading rows of one field, in a table whose rows have more. Between spaces, they may be any
/// other number of words, above ids that are numbers.
[[nodiscard]] std::size_t title_rows(SampleRows rows, Separator separator);

/// The first row, near the top, that names every required column.
[[nodiscard]] std::optional<std::size_t> find_named_header(SampleRows rows, Requests requests);

/// Whether the first row is a header although it does not name every required column.
[[nodiscard]] bool has_unnamed_header(SampleRows rows, Requests requests);

/// Such a header below shorter rows, like `Exported:,2024-05-31`, whose words are no ids.
[[nodiscard]] std::optional<std::size_t> find_header_below_notes(SampleRows rows,
                                                                 Requests requests);

/// The headings in a comment such as `# FromNodeId ToNodeId`, if it has a word for each of `width`
/// fields and one of them is a known name.
[[nodiscard]] std::vector<std::string> headings_in_comment(std::string_view comment,
                                                           Separator separator, std::size_t width,
                                                           Requests requests);

/// The requests, with the columns that `options` choose for the table called `name`.
[[nodiscard]] std::vector<ColumnRequest> with_choices(std::vector<ColumnRequest> requests,
                                                      const TableOptions& options,
                                                      const std::string& name);

/// Fills in `plan.columns`, given its headings and width and some of its rows, which only show
/// which columns hold numbers. Under headings, the rows need no `line`.
void assign_columns(TablePlan& plan, SampleRows rows, Requests requests);

}  // namespace hibana
