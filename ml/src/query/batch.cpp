#include "hibana/ml/batch.hpp"

#include <algorithm>

#include "kernels/products.hpp"
#include "ratings/sparse_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

/// Several partitions for each core, unless they would be tiny, and never so few that one's lists
/// are a burden to hold.
int partitions_for(const Context& context, const Model& model, std::size_t users,
                   std::size_t count) {
  constexpr std::size_t most_rows = 1 << 17;
  const std::size_t rows = users * std::min<std::size_t>(count, model.summary().items);
  const std::size_t wanted =
      context.settings().partitions > 0
          ? context.settings().partitions
          : std::min<std::size_t>(4L * context.cores(), users / (4 * kernels::selection_block));
  return static_cast<int>(std::max<std::size_t>({1, wanted, std::min(users, rows / most_rows)}));
}

std::vector<Recommendation> recommend_to_part(int part, int parts, const Model& model,
                                              std::size_t count) {
  const auto [first, end] = detail::nth_run(model.summary().users, part, parts);
  std::vector<Id> users;
  for (std::size_t row = first; row < end; ++row) users.emplace_back(model.user(row));
  return model.recommend(users, count);
}

std::vector<Recommendation> recommend_to(const std::vector<Id>& users, const Model& model,
                                         std::size_t count) {
  return model.recommend(users, count);
}

Prediction predict_pair(Rating pair, const Model& model) {
  return model.predict(std::move(pair.user), std::move(pair.item));
}

}  // namespace

Dataset<Prediction> predict(Context& context, const Model& model, const std::string& path,
                            const RatingColumns& columns) {
  const TablePlan plan = detail::plan_pairs(path, columns);
  detail::publish_notices(context, plan);
  const Dataset<Rating> pairs = detail::table_rows(context, plan);
  (void)pairs.count();
  return pairs.map(fn<predict_pair>, model);
}

Dataset<Recommendation> recommend(Context& context, const Model& model, std::size_t count) {
  const int parts = partitions_for(context, model, model.summary().users, count);
  return context.generate(parts, fn<recommend_to_part>, parts, model, count);
}

Dataset<Recommendation> recommend(Context& context, const Model& model, std::vector<Id> users,
                                  std::size_t count) {
  const int parts = partitions_for(context, model, users.size(), count);
  return context.parallelize(std::move(users), parts)
      .map_partitions(fn<recommend_to>, model, count);
}

}  // namespace hibana::ml
