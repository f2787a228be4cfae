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

/// The order that the table's first telling date shows, if its first dates need one.
[[nodiscard]] std::optional<DateOrder> find_date_order(const TablePlan& plan);

/// The check of a `TableReading`, which keeps the moments of the latest batch.
struct TimeReader {
  std::optional<DateOrder> order;
  std::vector<double> moments = {};

  std::optional<std::string> operator()(const TableBatch& batch);
};

}  // namespace hibana::ml::detail
