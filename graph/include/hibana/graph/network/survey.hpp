#pragma once

#include <cstdint>
#include <optional>
#include <string>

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

/// What a file of links holds.
struct LinkSurvey {
  /// `table`, `DIMACS sp` or `DIMACS tw`.
  std::string format;
  /// Its notices are left for the caller to show.
  TablePlan layout;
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
};

/// Reads a file as `Network::load` does, but builds no graph. Negative costs are counted, and a
/// cost column that is in doubt is left unread with a notice.
[[nodiscard]] LinkSurvey survey_links(Context& context, const std::string& path,
                                      const NetworkOptions& options = {});

}  // namespace hibana::graph
