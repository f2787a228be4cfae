// Histories, from a table to the executors.

#include <fmt/format.h>

#include <algorithm>

#include "hibana/io/spellings.hpp"
#include "hibana/io/table_reader.hpp"
#include "hibana/ml/batch.hpp"
#include "model/stored_model.hpp"
#include "query/census.hpp"
#include "query/chosen_histories.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

struct Entry {
  std::uint32_t item;  // The model's row.
  float value;
};

/// Tables mostly list a user's rows together, so such runs are sorted and not the rows.
using Run = std::pair<Id, std::vector<Entry>>;

std::vector<Run> read_runs(int part, int parts, const TablePlan& plan, const Model& model) {
  IdEncoder ids;
  std::vector<Run> runs;
  std::optional<std::uint32_t> user;
  read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
    const auto users = batch.columns[detail::user_column].ids;
    const auto items = batch.columns[detail::item_column].ids;
    const auto values = batch.columns[detail::value_column].numbers;
    for (std::size_t row = 0; row < batch.rows; ++row) {
      if (std::exchange(user, users[row]) != users[row]) runs.push_back({ids.decode(*user), {}});
      if (const auto item = model.stored().items.find_of_many(ids.decode(items[row]))) {
        const auto value = static_cast<float>(values.empty() ? 0 : values[row].to_double());
        runs.back().second.push_back({*item, value});
      }
    }
  });
  return runs;
}

std::vector<History> join_runs(const std::vector<Run>& runs, const Model& model, bool has_values) {
  std::vector<History> histories;
  for (const auto& [user, entries] : runs) {
    if (histories.empty() || histories.back().user != user) histories.push_back({user, {}});
    for (const auto [item, value] : entries) {
      histories.back().items.push_back({std::string_view(model.stored().items.texts[item]),
                                        has_values ? std::optional(value) : std::nullopt});
    }
  }
  return histories;
}

bool is_among(const History& history, const std::vector<Id>& sorted) {
  return std::ranges::binary_search(sorted, history.user);
}

std::vector<Recommendation> recommend_from(const std::vector<History>& histories,
                                           const Model& model, std::size_t count,
                                           const ItemFilter& filter) {
  return model.recommend(histories, count, filter);
}

}  // namespace

Dataset<History> read_histories(Context& context, const Model& model, const std::string& path,
                                const RatingColumns& columns) {
  const TablePlan plan = detail::ready_to_read(context, plan_ratings(path, columns));
  const bool has_values = plan.has(detail::value_column);
  if (!has_values && model.summary().values == Values::ratings) {
    context.publish(
        event::Notice{fmt::format("{}: there are no values, so each row is a rating of {:g}", path,
                                  model.summary().highest)});
  }
  const auto [rows, unknown] = detail::take_census(context, model, plan);
  if (unknown > 0) {
    context.publish(
        event::Notice{fmt::format("{}: ignoring {} {} whose item the model does not know", path,
                                  unknown, unknown == 1 ? "row" : "rows")});
  }
  // Each row may be a user, and all of a partition's lists are held at once.
  constexpr std::uint64_t rows_a_partition = 1 << 15;
  const int parts = detail::table_rows(context, plan).partitions();
  const auto wanted = static_cast<int>(std::min<std::uint64_t>(rows / rows_a_partition, 1024));
  return context.generate(parts, fn<read_runs>, parts, plan, model)
      .sort_by_key({.partitions = std::max(parts, wanted)})
      .map_partitions(fn<join_runs>, model, has_values);
}

std::vector<History> histories_of(const Dataset<History>& histories, const std::vector<Id>& users) {
  std::vector<Id> sorted = users;
  for (const Id& user : users) sorted.append_range(other_spellings(user.str()));
  std::ranges::sort(sorted);
  return detail::chosen_histories(histories.filter(fn<is_among>, sorted).collect(), users);
}

Dataset<Recommendation> recommend(const Model& model, const Dataset<History>& histories,
                                  std::size_t count, const ItemFilter& filter) {
  model.verify();
  return histories.map_partitions(fn<recommend_from>, model, count, filter);
}

}  // namespace hibana::ml
