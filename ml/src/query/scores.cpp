#include "query/scores.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hibana::ml::detail {
namespace {

float share_of_users(const StoredModel& model, std::uint32_t item) {
  return static_cast<float>(static_cast<double>(model.popularity[item]) / model.summary.users);
}

}  // namespace

float predict_value(const StoredModel& model, const StoredFactors& factors,
                    std::optional<std::uint32_t> user, std::optional<std::uint32_t> item) {
  double value = factors.offset;
  if (user && item) {
    const float* x = factors.users[*user];
    value = std::inner_product(x, x + columns_of(factors.fit), factors.items[*item], value);
  } else if (factors.fit.method == Method::implicit_als) {
    value = item ? share_of_users(model, *item) : 0;
  } else {
    if (user) value += factors.users[*user][factors.fit.rank];
    if (item) value += factors.items[*item][factors.fit.rank + 1];
  }
  if (factors.fit.method == Method::explicit_als) {
    value = std::clamp(value, model.summary.lowest, model.summary.highest);
  }
  return static_cast<float>(value);
}

std::vector<List> best_items(const StoredModel& model, std::span<const std::uint32_t> users,
                             std::size_t count) {
  const StoredFactors& factors = model.for_ranking();
  std::vector<kernels::Selection> selections;
  selections.reserve(users.size());
  for (const std::uint32_t user : users) {
    selections.push_back({.factors = factors.users[user], .excluded = model.seen[user]});
  }
  kernels::select_best(factors.items, count, selections);

  std::vector<List> lists;
  lists.reserve(users.size());
  for (kernels::Selection& selection : selections) {
    for (kernels::Candidate& candidate : selection.best) candidate.score += factors.offset;
    lists.push_back(std::move(selection.best));
  }
  return lists;
}

List most_popular(const StoredModel& model, std::size_t count) {
  std::vector<std::uint32_t> items(std::min<std::size_t>(count, model.summary.items));
  std::ranges::partial_sort_copy(
      std::views::iota(0U, model.summary.items), items, [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(model.popularity[b], a) < std::pair(model.popularity[a], b);
      });
  List list;
  for (const std::uint32_t item : items) list.push_back({share_of_users(model, item), item});
  return list;
}

}  // namespace hibana::ml::detail
