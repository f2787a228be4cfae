#pragma once

#include "hibana/io/table_plan.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {

/// The plan's dialect, with the decimal mark that the table's first telling numbers show. It reads
/// from the table's start, so every caller finds the same. Numbers that all have a value by either
/// mark, such as `1,234`, are an `InputError`, unless they have points where points are usual.
[[nodiscard]] Dialect with_decimal_mark(const TablePlan& plan);

/// Does so now if `rows` need it. Otherwise most tables never will.
void settle_decimal_mark(TablePlan& plan, SampleRows rows);

}  // namespace hibana
