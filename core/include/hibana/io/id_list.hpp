#pragma once

// A list of ids that the caller already knows: one a line, or a column of a table.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/io/table_plan.hpp"

namespace hibana {

using KnowsId = std::function<bool(std::string_view)>;

/// The first of `columns` that the list has a heading for is the plan's one column. With none, the
/// plan has no headings, and its ids stand first on their lines.
[[nodiscard]] TablePlan plan_list(const std::string& path,
                                  const std::vector<ColumnRequest>& columns,
                                  const TableOptions& options, const KnowsId& knows);

struct ListedId {
  const TextFile& file;
  std::uint64_t line = 0;
  /// If it is not `known`, the best guess at what was meant.
  std::string_view id;
  bool known = false;
  /// Whether the line goes on with nothing but further ids, which are not read.
  bool crowded = false;
  /// In a list that has no layout: what parts the line, or would if `id` were not the `whole` of
  /// it.
  std::optional<Separator> separator = std::nullopt;
  bool whole = false;
};

/// Visits each line that is not empty or a remark. A whole line that is known is an id, even if it
/// holds a separator or starts with `#`.
void read_list(const TablePlan& plan, const KnowsId& knows,
               const std::function<void(const ListedId&)>& visit);

}  // namespace hibana
