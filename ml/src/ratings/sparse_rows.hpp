#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "hibana/array.hpp"
#include "parallel/team.hpp"

namespace hibana::ml::detail {

/// A sparse matrix, row by row: eight bytes an entry.
struct SparseRows {
  Array<std::uint64_t> starts = {0};
  Array<std::uint32_t> columns;
  Array<float> values;

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
  [[nodiscard]] std::size_t entries() const { return starts.back(); }
  [[nodiscard]] std::size_t length(std::size_t row) const { return starts[row + 1] - starts[row]; }
  [[nodiscard]] std::size_t longest() const {
    std::size_t most = 0;
    for (std::size_t row = 0; row < rows(); ++row) most = std::max(most, length(row));
    return most;
  }

  [[nodiscard]] std::span<const std::uint32_t> columns_of(std::size_t row) const {
    return std::span(columns).subspan(starts[row], length(row));
  }
  [[nodiscard]] std::span<const float> values_of(std::size_t row) const {
    return std::span(values).subspan(starts[row], length(row));
  }
};

/// Part `part` of `parts` about equal runs of the indices below `count`.
constexpr std::pair<std::size_t, std::size_t> nth_run(std::size_t count, std::size_t part,
                                                      std::size_t parts) {
  return {count * part / parts, count * (part + 1) / parts};
}

/// A parallel counting sort into rows, which keeps the order of each row's entries.
/// `list(part, parts, emit)` calls `emit(row, column, value)` for one of `parts` consecutive runs
/// of about `entries` entries in all. It is called twice for each run: to count and to place.
template <class List>
SparseRows group_by_row(int threads, std::size_t rows, std::size_t entries, List list) {
  // Each run has a cursor for every row, so there are no more runs than the entries pay for.
  const auto parts = std::clamp<std::size_t>(entries / (2 * rows + 4096), 1, threads);
  std::vector<Array<std::uint64_t>> cursors(parts);
  for_each_share(threads, parts, 1, [&](Share part) {
    cursors[part.begin].assign(rows, 0);
    list(part.begin, parts,
         [counts = cursors[part.begin].data()](std::size_t row, std::uint32_t, float) {
           ++counts[row];
         });
  });

  SparseRows matrix;
  matrix.starts.resize(rows + 1);
  std::uint64_t total = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (auto& cursor : cursors) cursor[row] = std::exchange(total, total + cursor[row]);
    matrix.starts[row + 1] = total;
  }
  matrix.columns.resize(total);
  matrix.values.resize(total);

  for_each_share(threads, parts, 1, [&](Share part) {
    list(part.begin, parts,
         [next = cursors[part.begin].data(), columns = matrix.columns.data(),
          values = matrix.values.data()](std::size_t row, std::uint32_t column, float value) {
           const std::uint64_t place = next[row]++;
           columns[place] = column;
           values[place] = value;
         });
  });
  return matrix;
}

}  // namespace hibana::ml::detail
