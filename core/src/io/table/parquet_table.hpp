#pragma once

// What `plan_table`, `read_table`, `find_bad_rows` and `read_loose_rows` do for Parquet files.

#include <cstddef>
#include <functional>

#include "hibana/io/table_reader.hpp"
#include "hibana/io/table_rows.hpp"
#include "io/table/bad_rows.hpp"
#include "io/table/header.hpp"

namespace hibana {

/// Fills in a plan that has its source. The headings are the columns of all the files.
void plan_parquet_table(TablePlan& plan, Requests requests);

void read_parquet_table(const TablePlan& plan, std::size_t part, std::size_t parts,
                        const TableReading& reading,
                        const std::function<void(const TableBatch&)>& visit);

void find_bad_parquet_rows(const TablePlan& plan, const TableReading& reading, BadRowVisitor visit);

/// Only the fields of the plan's columns are filled, and a row has no `text`.
void read_loose_parquet_rows(const TablePlan& plan,
                             const std::function<bool(const LooseRow&)>& visit);

}  // namespace hibana
