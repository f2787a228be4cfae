#pragma once

#include <string>

#include "hibana/io/table_plan.hpp"
#include "split/fates.hpp"

namespace hibana::ml::detail {

/// Writes the two files on the driver. If the plan has values, its dialect must be settled.
SplitCounts copy_rows(const TablePlan& plan, const Dataset<Array<Fate>>& decided,
                      const std::string& train, const std::string& test);

}  // namespace hibana::ml::detail
