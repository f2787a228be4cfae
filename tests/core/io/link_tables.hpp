#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "hibana/io/table_reader.hpp"
#include "support/scratch_folder.hpp"

namespace hibana {

using Rows = std::vector<std::string>;

inline std::vector<ColumnRequest> link_columns() {
  return {{.role = "start", .names = {"from", "source"}},
          {.role = "end", .names = {"to", "target"}},
          {.role = "cost",
           .kind = CellKind::number,
           .names = {"cost", "weight"},
           .required = false,
           .strict = true}};
}

/// Each row as `from>to=cost`.
inline Rows read_part(const TablePlan& plan, std::size_t part, std::size_t parts) {
  Rows rows;
  IdEncoder ids;
  read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      rows.push_back(ids.decode(batch.columns[0].ids[row]).str() + ">" +
                     ids.decode(batch.columns[1].ids[row]).str() +
                     (plan.has(2) ? "=" + batch.columns[2].numbers[row].str() : ""));
    }
  });
  return rows;
}

inline Rows read_path(const std::string& path, std::size_t parts,
                      const TableOptions& options = {}) {
  TablePlan plan = plan_table(path, link_columns(), options);
  set_bad_rows_aside(plan);
  Rows rows;
  for (std::size_t part = 0; part < parts; ++part) rows.append_range(read_part(plan, part, parts));
  return rows;
}

class Tables : public ::testing::Test {
 protected:
  Rows read(std::string_view text, std::size_t parts = 1, const TableOptions& options = {}) {
    return read_path(folder.write("t.csv", text), parts, options);
  }
  std::string error_in(std::string_view text) {
    return testing::input_error_of([&] { read(text); });
  }

  testing::ScratchFolder folder;
};

}  // namespace hibana
