#include "query/scores.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hibana::ml::detail {
namespace {

float share_of_users(const StoredModel& model, std::uint32_t item) {
  return static_cast<float>(static_cast<double>(model.popularity[item]) / model.summary.users);
}

std::vector<List> select(const StoredRows& rows, std::size_t count,
                         std::vector<kernels::Selection> selections, float offset,
                         const Shortlist& shortlist = {}, std::span<const float> scales = {}) {
  if (selections.empty()) return {};
  kernels::Catalogue catalogue{
      .lengths = rows.lengths(), .scales = scales, .denied = shortlist.denied};
  std::vector<std::uint32_t> allowed;
  if (shortlist.allowed) {
    allowed = rows.longest_first(*shortlist.allowed);
    catalogue.order = allowed;
  } else if (scales.empty()) {
    catalogue.order = rows.longest_first();
  }
  kernels::select_best(rows.all(), count, selections, catalogue);
  std::vector<List> lists;
  lists.reserve(selections.size());
  for (kernels::Selection& selection : selections) {
    for (kernels::Candidate& candidate : selection.best) candidate.score += offset;
    lists.push_back(std::move(selection.best));
  }
  return lists;
}

/// Everything ties at 0 for an item whose factors are all but zero, so its list would mean nothing.
void clear_without_factors(const StoredRows& rows, std::span<const std::uint32_t> items,
                           std::vector<List>& lists) {
  for (auto&& [item, list] : std::views::zip(items, lists)) {
    if (rows.scales()[item] == 0) list.clear();
  }
}

}  // namespace

double score_of(const StoredFactors& factors, const float* user, std::uint32_t item) {
  return std::inner_product(user, user + columns_of(factors.fit), factors.items[item],
                            double{factors.offset});
}

float predict_value(const StoredModel& model, const StoredFactors& factors, const float* user,
                    std::optional<std::uint32_t> item) {
  double value = factors.offset;
  if (user != nullptr && item) {
    value = score_of(factors, user, *item);
  } else if (factors.fit.method == Method::implicit_als) {
    value = item ? share_of_users(model, *item) : 0;
  } else if (factors.fit.biases) {
    if (user != nullptr) value += user[factors.fit.rank];
    if (item) value += factors.items[*item][factors.fit.rank + 1];
  }
  if (factors.fit.method == Method::explicit_als) {
    value = std::clamp(value, model.summary.lowest, model.summary.highest);
  }
  return static_cast<float>(value);
}

std::vector<List> best_items(const StoredModel& model, std::span<const Taste> users,
                             std::size_t count, const Shortlist& shortlist) {
  const StoredFactors& factors = model.for_ranking();
  std::vector<kernels::Selection> selections;
  for (const Taste& user : users) {
    if (user.factors.empty()) continue;
    selections.push_back({.factors = user.factors.data(), .excluded = user.seen});
  }
  std::vector<List> selected =
      select(factors.items, count, std::move(selections), factors.offset, shortlist);

  std::vector<List> lists;
  auto next = selected.begin();
  for (const Taste& user : users) {
    lists.push_back(user.factors.empty() ? most_popular(model, count, user.seen, shortlist)
                                         : std::move(*next++));
  }
  return lists;
}

List most_popular(const StoredModel& model, std::size_t count, std::span<const std::uint32_t> seen,
                  const Shortlist& shortlist) {
  const auto& order = model.by_popularity.get([&] {
    const auto ratings = model.popularity.all();
    std::vector<std::uint32_t> items(std::from_range, std::views::iota(0U, model.summary.items));
    std::ranges::stable_sort(items, std::greater{}, [&](auto item) { return ratings[item]; });
    return items;
  });
  List list;
  for (auto item = order.begin(); item != order.end() && list.size() < count; ++item) {
    const auto is_in = [&](const auto& rows) { return std::ranges::binary_search(rows, *item); };
    if (is_in(seen) || is_in(shortlist.denied)) continue;
    if (shortlist.allowed && !is_in(*shortlist.allowed)) continue;
    list.push_back({share_of_users(model, *item), *item});
  }
  return list;
}

std::vector<List> similar_items(const StoredModel& model, std::span<const std::uint32_t> items,
                                std::size_t count, const Shortlist& shortlist) {
  const StoredRows& rows = model.for_ranking().items;
  const auto scales = rows.scales();
  std::vector<float> directions(items.size() * rows.width);  // Zero in the columns of the biases.
  std::vector<kernels::Selection> selections;
  for (std::size_t i = 0; i < items.size(); ++i) {
    float* direction = &directions[i * rows.width];
    std::ranges::transform(std::span(rows[items[i]], rows.rank), direction,
                           [&](float factor) { return factor * scales[items[i]]; });
    selections.push_back({.factors = direction, .excluded = items.subspan(i, 1)});
  }
  std::vector<List> lists = select(rows, count, std::move(selections), 0, shortlist, scales);
  for (auto& found : lists | std::views::join) found.score = std::clamp(found.score, -1.0F, 1.0F);
  clear_without_factors(rows, items, lists);
  return lists;
}

std::vector<List> best_users(const StoredModel& model, std::span<const std::uint32_t> items,
                             std::size_t count, bool anyone) {
  const StoredFactors& factors = model.for_ranking();
  std::vector<kernels::Selection> selections;
  for (const std::uint32_t item : items) {
    const auto has_seen = [&model, item](std::uint32_t user) {
      return std::ranges::binary_search(model.seen[user], item);
    };
    selections.push_back({.factors = factors.items[item]});
    if (!anyone) selections.back().refuses = has_seen;
  }
  std::vector<List> lists = select(factors.users, count, std::move(selections), factors.offset);
  if (!anyone && factors.fit.method == Method::implicit_als) {
    clear_without_factors(factors.items, items, lists);
  }
  return lists;
}

}  // namespace hibana::ml::detail
