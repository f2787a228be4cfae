#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/ids/id_encoder.hpp"
#include "hibana/io/table_plan.hpp"
#include "hibana/loop.hpp"
#include "hibana/ml/rating_table.hpp"

namespace hibana::ml::detail {

/// Consecutive rows of the input. Rows are kept in runs so that none is ever copied to make room,
/// and so that each run can be freed as soon as it has been passed on.
struct Run {
  Array<std::uint32_t> users;
  Array<std::uint32_t> items;
  Array<float> values;

  [[nodiscard]] std::size_t size() const { return values.size(); }

  void reserve(std::size_t rows) {
    users.reserve(rows);
    items.reserve(rows);
    values.reserve(rows);
  }

  void push_back(std::uint32_t user, std::uint32_t item, float value) {
    users.push_back(user);
    items.push_back(item);
    values.push_back(value);
  }
};

using Runs = std::vector<Run>;

/// A partition's rows in the input's order, their ids still provisional codes.
struct Entries {
  IdEncoder users;
  IdEncoder items;
  Runs runs;
};

[[nodiscard]] std::size_t count_rows(const Runs& runs);

/// Parses this partition's part of a table, on all of its threads.
[[nodiscard]] Entries read_entries(const Peer& peer, const TablePlan& plan);

[[nodiscard]] Entries read_entries(const Peer& peer, const Input<Rating>& rows);

using SharedBatch = std::shared_ptr<const RatingBatch>;
[[nodiscard]] Entries read_entries(const Peer& peer, const Input<SharedBatch>& batches);

}  // namespace hibana::ml::detail
