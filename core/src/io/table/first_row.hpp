#pragma once

#include "hibana/io/table_plan.hpp"
#include "io/table/table_sample.hpp"

namespace hibana {

/// Judges a first row of unknown words, above rows that have no numbers to set it apart. Its words
/// are ids if they come up anywhere else in the table, and headings if only they lack digits. If
/// neither holds, that is an `InputError` where other rows do share their ids, and else a notice.
[[nodiscard]] bool heads_table_of_names(TablePlan& plan, const TextFile& file, SampleRows rows);

}  // namespace hibana
