#pragma once

// What lies above a file's first row: a title, the header and a rule. Each call moves the file's
// start past them. `stated` is the user's word on whether there is a header.

#include <optional>

#include "io/table/header.hpp"

namespace hibana {

/// Sets the headings and the width, and returns the rows that hold data.
SampleRows take_top(TablePlan& plan, TextFile& file, const TableSample& sample, SampleRows rows,
                    Requests requests, std::optional<bool> stated);

/// Another part may repeat the header or leave it out, but may not change it. `separator` is the
/// one that the part itself suggests.
void take_further_top(TablePlan& plan, TextFile& file, const TableSample& sample, Requests requests,
                      std::optional<bool> stated, Separator separator);

}  // namespace hibana
