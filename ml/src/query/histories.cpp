// Histories, from a table to the executors.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "hibana/ml/batch.hpp"
#include "model/stored_model.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

using Keyed = std::pair<Id, std::vector<Rated>>;

/// Tables mostly list a user's rows together, so such runs are sorted and not the rows.
std::vector<Keyed> runs_of(std::vector<Rating> rows, bool has_values) {
  std::vector<Keyed> runs;
  for (auto& [user, item, value] : rows) {
    if (runs.empty() || runs.back().first != user) runs.push_back({std::move(user), {}});
    runs.back().second.push_back(
        {std::move(item), has_values ? std::optional(value) : std::nullopt});
  }
  return runs;
}

std::vector<History> join_runs(std::vector<Keyed> runs) {
  std::vector<History> histories;
  for (auto& [user, items] : runs) {
    if (histories.empty() || histories.back().user != user) {
      histories.push_back({std::move(user), std::move(items)});
    } else {
      histories.back().items.append_range(items | std::views::as_rvalue);
    }
  }
  return histories;
}

bool is_unknown(const Rating& row, const Model& model) {
  return !model.stored().items.find_of_many(row.item.view());
}

bool is_among(const History& history, const std::vector<Id>& sorted) {
  return std::ranges::binary_search(sorted, history.user);
}

std::vector<Recommendation> recommend_to(const std::vector<History>& histories, const Model& model,
                                         std::size_t count, const ItemFilter& filter) {
  return model.recommend(histories, count, filter);
}

}  // namespace

Dataset<History> read_histories(Context& context, const Model& model, const std::string& path,
                                const RatingColumns& columns) {
  const TablePlan plan = plan_ratings(path, columns);
  detail::publish_notices(context, plan);
  const bool has_values = plan.has(detail::value_column);
  if (!has_values && model.summary().values == Values::ratings) {
    context.publish(
        event::Notice{fmt::format("{}: there are no values, so each row is a rating of {:g}", path,
                                  model.summary().highest)});
  }
  const Dataset<Rating> rows = detail::table_rows(context, plan);
  if (const auto unknown = rows.filter(fn<is_unknown>, model).count(); unknown > 0) {
    context.publish(
        event::Notice{fmt::format("{}: ignoring {} {} whose item the model does not know", path,
                                  unknown, unknown == 1 ? "row" : "rows")});
  }
  return rows.map_partitions(fn<runs_of>, has_values).sort_by_key().map_partitions(fn<join_runs>);
}

std::vector<History> histories_of(const Dataset<History>& histories, const std::vector<Id>& users) {
  std::vector<Id> sorted = users;
  std::ranges::sort(sorted);
  std::map<Id, std::vector<Rated>> found;
  for (History& history : histories.filter(fn<is_among>, sorted).collect()) {
    found[history.user] = std::move(history.items);
  }
  std::vector<History> chosen;
  for (const Id& user : users) chosen.push_back({user, found[user]});
  return chosen;
}

Dataset<Recommendation> recommend(const Model& model, const Dataset<History>& histories,
                                  std::size_t count, const ItemFilter& filter) {
  model.verify();
  return histories.map_partitions(fn<recommend_to>, model, count, filter);
}

}  // namespace hibana::ml
