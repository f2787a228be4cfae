#pragma once

// A table is planned once, on the driver, from the head of its files:
//
//   TablePlan plan = plan_table("ratings.csv", {
//       {.role = "user", .names = {"user", "customer"}},
//       {.role = "item", .names = {"item", "movie"}},
//       {.role = "rating", .kind = CellKind::number, .names = {"rating"}, .required = false}});
//
// The plan is a plain value, which travels to the tasks that call `read_table`.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/table_options.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana {

enum class CellKind : std::uint8_t {
  id,      ///< Never empty. Read as a code of an `IdEncoder`.
  number,  ///< Never empty. Read as a `Decimal`.
  text,    ///< Anything, or nothing.
  unread,  ///< The column is recognised, so that it is not spare, but its cells are ignored.
  number_or_zero,  ///< As `number`, where an empty cell is 0.
};

/// A column that the caller wants.
struct ColumnRequest {
  /// What messages call it.
  std::string role;
  CellKind kind = CellKind::id;
  /// Its usual names, best first, as lower-case letters and digits. A heading matches in any case
  /// and with any punctuation, a unit in brackets, or an ending such as `id`: `User ID` is `user`.
  std::vector<std::string> names = {};
  bool required = true;
  /// With no header, the requests that are positional take the columns in order. Under a header
  /// that lacks its names, such a request takes its usual place if that is free, with a notice.
  bool positional = true;
  /// Never guess: it is an error if two headings match, or if none does and a spare column holds
  /// numbers.
  bool strict = false;
  /// The user's choice, which overrides `names`: a heading, or a position from 1.
  std::string chosen = {};
  /// Ends the messages about this column: "choose the column with --weight".
  std::string cure = {};
  /// The caller refuses ids that it does not know, so a header cannot pass for a row.
  bool checked = false;
  /// So many of the first `names` mean something else than the rest, so one table cannot have both.
  std::size_t names_apart = 0;
};

struct TableColumn {
  std::string role;
  CellKind kind = CellKind::id;
  /// From 0. Empty if the table has no such column.
  std::optional<std::uint32_t> field;
  std::string cure = {};
  /// The request's usual names, by which a header further down is known.
  std::vector<std::string> names = {};
  std::size_t names_apart = 0;
};

struct Dialect {
  Separator separator = Separator::comma;
  /// A line that starts with one of these characters is skipped.
  std::string comment_marks = "#%";
  /// Empty if the first rows do not show it. The first task to need it then looks further.
  std::optional<DecimalMark> decimal = {};
  /// Whether the other mark is known to group thousands, so that `1,234` and `1.234` are in no
  /// doubt.
  bool grouped = false;
};

struct TablePlan {
  /// Each file starts at its first row.
  TextSource source;
  Dialect dialect;
  /// Empty if the table has no header.
  std::vector<std::string> headings;
  /// Whether the headings include a usual name for every required column.
  bool names_columns = false;
  /// The fields in a full row.
  std::uint32_t width = 0;
  /// One for each request, in the same order.
  std::vector<TableColumn> columns;
  /// The guesses that the user should hear of.
  std::vector<std::string> notices;
  /// Where `set_bad_rows_aside` is to list bad rows. Empty if they are errors.
  std::string rejects;

  [[nodiscard]] bool has(std::size_t column) const { return columns[column].field.has_value(); }
  /// The heading of a field, or "column 3".
  [[nodiscard]] std::string label(std::uint32_t field) const;
};

inline constexpr std::uint64_t longest_table_line = std::uint64_t{1} << 20;
inline constexpr std::uint32_t most_table_fields = 16'384;

/// Finds the separator, the header and the requested columns. The first two requests are the ids
/// that a row pairs. Throws `InputError` if the table is empty, lacks a required column, or leaves
/// a strict request in doubt.
/// A source that is given has its encoding already.
[[nodiscard]] TablePlan plan_table(TextSource source, const std::vector<ColumnRequest>& requests,
                                   const TableOptions& options = {});
[[nodiscard]] TablePlan plan_table(const std::string& path,
                                   const std::vector<ColumnRequest>& requests,
                                   const TableOptions& options = {});

}  // namespace hibana
