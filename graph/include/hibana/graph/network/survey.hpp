#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/graph/network/options.hpp"
#include "hibana/io/decimal.hpp"
#include "hibana/io/table_plan.hpp"

namespace hibana::graph {

struct CostSurvey {
  Decimal lowest;
  Decimal highest;
  std::uint64_t zero = 0;
  std::uint64_t negative = 0;
};

/// What takes the whole network in one process to find.
struct ShapeSurvey {
  std::uint64_t isolated = 0;
  std::uint64_t zones = 0;
  std::uint64_t groups = 0;
  /// Whether there are labels, and whether output uses them.
  bool labelled = false;
  bool named_by_label = false;
  /// The names of what `find_weak_points` gives.
  std::vector<std::string> bridges = {};
  std::vector<std::string> cut_vertices = {};
};

/// What a file of links holds.
struct LinkSurvey {
  /// `table`, `DIMACS sp`, `GML` and so on.
  std::string format;
  /// Its notices are left for the caller to show.
  TablePlan layout;
  /// False unless it is a table or DIMACS. Of `layout`, only the notices then mean anything.
  bool has_layout = true;
  /// The column or attribute that holds the costs, if any does.
  std::string cost_name = {};
  std::uint64_t vertices = 0;
  std::uint64_t links = 0;
  /// Empty for a table that could mean either.
  std::optional<Direction> direction;
  std::uint64_t loops = 0;
  /// Of the other rows: those with a row in the opposite direction, and those with the same start
  /// and end as an earlier one.
  std::uint64_t with_reverse = 0;
  std::uint64_t parallel = 0;
  std::optional<CostSurvey> costs;
  /// Empty, with a notice, for a table or a DIMACS file of over ten million links.
  std::optional<ShapeSurvey> shape;
};

/// Reads a file as `Network::load` does, but builds no graph. Negative costs are counted, and a
/// cost column that is in doubt is left unread with a notice.
[[nodiscard]] LinkSurvey survey_links(Context& context, const std::string& path,
                                      const NetworkOptions& options = {});

}  // namespace hibana::graph
