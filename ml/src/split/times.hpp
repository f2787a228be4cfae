#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "hibana/io/table_reader.hpp"
#include "split/moment.hpp"

namespace hibana::ml::detail {

/// The column of a plan of ratings that holds the times.
inline constexpr std::size_t times_column = 3;

/// Reads the table's first times, and further ones for as long as those leave something open.
[[nodiscard]] TimeStyle survey_times(const TablePlan& plan, std::optional<DateOrder> stated);

/// The check of a `TableReading`, which keeps the moments of the latest batch.
struct TimeReader {
  TimeStyle style;
  std::vector<Moment> moments = {};

  std::optional<std::string> operator()(const TableBatch& batch);
};

}  // namespace hibana::ml::detail
