#include "hibana/ml/batch.hpp"

#include <algorithm>

#include "hibana/ml/by_row.hpp"
#include "query/census.hpp"
#include "query/scores.hpp"
#include "ratings/sparse_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

/// Several partitions for each core, unless they would be tiny, and never so few that one's lists
/// are a burden to hold.
int partitions_for(const Context& context, std::size_t lists, std::size_t count,
                   std::size_t choice) {
  constexpr std::size_t most_rows = 1 << 17;
  const std::size_t rows = lists * std::min(count, choice);
  const std::size_t wanted =
      context.settings().partitions > 0
          ? context.settings().partitions
          : std::min<std::size_t>(4L * context.cores(), lists / (4 * kernels::selection_block));
  return static_cast<int>(std::max<std::size_t>({1, wanted, std::min(lists, rows / most_rows)}));
}

std::vector<Id> nth_ids(const detail::StoredIds& side, int part, int parts) {
  const auto [first, end] = detail::nth_run(side.size(), part, parts);
  std::vector<Id> ids;
  for (std::size_t row = first; row < end; ++row) ids.emplace_back(side[row]);
  return ids;
}

std::vector<Recommendation> recommend_to(const std::vector<Id>& users, const Model& model,
                                         std::size_t count, const ItemFilter& filter) {
  return model.recommend(users, count, filter);
}

std::vector<Recommendation> recommend_to_part(int part, int parts, const Model& model,
                                              std::size_t count, const ItemFilter& filter) {
  return model.recommend(nth_ids(model.stored().users, part, parts), count, filter);
}

std::vector<Match> similar_to_part(int part, int parts, const Model& model, std::size_t count,
                                   const ItemFilter& filter) {
  return model.similar(nth_ids(model.stored().items, part, parts), count, filter);
}

std::vector<Match> audience_of_part(int part, int parts, const Model& model, std::size_t count) {
  return model.audience(nth_ids(model.stored().items, part, parts), count);
}

std::vector<RankedLists> rank_rows(const std::vector<std::uint32_t>& rows, const Model& model,
                                   ListKind kind, std::size_t count, const ItemFilter& filter) {
  return {rank(model, kind, rows, count, filter)};
}

std::vector<RankedLists> rank_histories(const std::vector<History>& histories, const Model& model,
                                        std::size_t count, const ItemFilter& filter) {
  return {rank(model, histories, count, filter)};
}

RankedLists gather(const Dataset<RankedLists>& parts) {
  RankedLists all;
  for (const RankedLists& part : parts.collect()) {
    all.lengths.append_range(part.lengths);
    all.bases.append_range(part.bases);
    all.rows.append_range(part.rows);
    all.scores.append_range(part.scores);
  }
  return all;
}

Prediction predict_pair(Rating pair, const Model& model) {
  const detail::StoredModel& stored = model.stored();
  const detail::StoredFactors& factors = stored.for_predicting();
  const auto user = stored.users.find_of_many(pair.user.view());
  const auto item = stored.items.find_of_many(pair.item.view());
  return {.user = std::move(pair.user),
          .item = std::move(pair.item),
          .value = predict_value(stored, factors, user ? factors.users[*user] : nullptr, item),
          .basis = user && item ? Basis::model : Basis::fallback};
}

}  // namespace

Dataset<Prediction> predict(Context& context, const Model& model, const std::string& path,
                            const RatingColumns& columns) {
  const TablePlan plan = detail::ready_to_read(context, detail::plan_pairs(path, columns));
  model.verify();
  detail::take_census(context, model, plan);
  return detail::table_rows(context, plan).map(fn<predict_pair>, model);
}

Dataset<Recommendation> recommend(Context& context, const Model& model, std::size_t count,
                                  const ItemFilter& filter) {
  model.verify();
  const int parts = partitions_for(context, model.summary().users, count, model.summary().items);
  return context.generate(parts, fn<recommend_to_part>, parts, model, count, filter);
}

Dataset<Recommendation> recommend(Context& context, const Model& model, std::vector<Id> users,
                                  std::size_t count, const ItemFilter& filter) {
  const int parts = partitions_for(context, users.size(), count, model.summary().items);
  return context.parallelize(std::move(users), parts)
      .map_partitions(fn<recommend_to>, model, count, filter);
}

Dataset<Match> similar(Context& context, const Model& model, std::size_t count,
                       const ItemFilter& filter) {
  model.verify();
  const int parts = partitions_for(context, model.summary().items, count, model.summary().items);
  return context.generate(parts, fn<similar_to_part>, parts, model, count, filter);
}

Dataset<Match> audience(Context& context, const Model& model, std::size_t count) {
  model.verify();
  const int parts = partitions_for(context, model.summary().items, count, model.summary().users);
  return context.generate(parts, fn<audience_of_part>, parts, model, count);
}

RankedLists rank(Context& context, const Model& model, ListKind kind,
                 std::vector<std::uint32_t> rows, std::size_t count, const ItemFilter& filter) {
  const bool of_users = kind == ListKind::audience || kind == ListKind::top_users;
  const int parts = partitions_for(context, rows.size(), count,
                                   of_users ? model.summary().users : model.summary().items);
  return gather(context.parallelize(std::move(rows), parts)
                    .map_partitions(fn<rank_rows>, model, kind, count, filter));
}

RankedLists rank(Context& context, const Model& model, std::vector<History> histories,
                 std::size_t count, const ItemFilter& filter) {
  const int parts = partitions_for(context, histories.size(), count, model.summary().items);
  return gather(context.parallelize(std::move(histories), parts)
                    .map_partitions(fn<rank_histories>, model, count, filter));
}

}  // namespace hibana::ml
