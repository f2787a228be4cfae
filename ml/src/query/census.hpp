#pragma once

#include <cstdint>

#include "hibana/context.hpp"
#include "hibana/io/table_plan.hpp"
#include "hibana/ml/model.hpp"

namespace hibana::ml::detail {

struct Census {
  std::uint64_t rows = 0;
  std::uint64_t with_unknown_items = 0;
};

/// Reads a whole table of ratings or pairs, and so throws for its first bad row.
Census take_census(Context& context, const Model& model, const TablePlan& plan);

}  // namespace hibana::ml::detail
