#pragma once

// Which side of a split each row of a table goes to.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "hibana/array.hpp"
#include "hibana/context.hpp"
#include "hibana/ml/split.hpp"
#include "split/moment.hpp"

namespace hibana::ml::detail {

enum class Fate : std::uint8_t { train, test, dropped };

struct SplitRule {
  SplitBy by = SplitBy::random;
  double fraction = 0;
  std::uint64_t seed = 0;
  std::optional<Moment> from;
  std::uint32_t last = 0;
  TimeStyle style;
};

[[nodiscard]] bool is_drawn_for_test(IdView user, IdView item, double fraction, std::uint64_t seed);

/// Partition `p` holds one array: the fates of the rows of part `p` of the table. With no column of
/// times in the plan, a row's place is its time.
[[nodiscard]] Dataset<Array<Fate>> decide_fates(Context& context, const TablePlan& plan,
                                                const SplitRule& rule);

}  // namespace hibana::ml::detail
