#include "hibana/ml/by_row.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "query/scores.hpp"

namespace hibana::ml {
namespace {

using detail::List;
using detail::Shortlist;
using detail::StoredModel;
using detail::Taste;

const detail::StoredIds& ids_of(const StoredModel& model, Axis axis) {
  return axis == Axis::users ? model.users : model.items;
}

Shortlist shortlist_of(const StoredModel& model, const ItemFilter& filter) {
  const auto rows_of = [&](const std::vector<Id>& items) {
    std::vector<std::uint32_t> rows;
    for (const Id& item : items) {
      if (const auto row = model.items.find_of_many(item.view())) rows.push_back(*row);
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
  };
  return {.allowed = filter.allow.transform(rows_of), .denied = rows_of(filter.deny)};
}

void append(RankedLists& all, const List& list, Basis basis = Basis::model) {
  all.lengths.push_back(list.size());
  all.bases.push_back(basis);
  all.rows.append_range(list | std::views::transform(&kernels::Candidate::item));
  all.scores.append_range(list | std::views::transform(&kernels::Candidate::score));
}

RankedLists joined(const std::vector<List>& lists) {
  RankedLists all;
  for (const List& list : lists) append(all, list);
  return all;
}

template <class User>
RankedLists items_for(const StoredModel& model, std::span<const User> users, std::size_t count,
                      const ItemFilter& filter, auto find_taste) {
  const Shortlist shortlist = shortlist_of(model, filter);
  RankedLists all;
  for (const auto block : users | std::views::chunk(kernels::selection_block)) {
    const std::vector<Taste> tastes(std::from_range, block | std::views::transform(find_taste));
    const std::vector<List> lists = best_items(model, tastes, count, shortlist);
    for (const auto& [taste, list] : std::views::zip(tastes, lists)) {
      append(all, list, taste.factors.empty() ? Basis::fallback : Basis::model);
    }
  }
  return all;
}

/// `value` takes the user's factors and the item's row, either of which may be missing.
std::vector<float> for_pairs(const StoredModel& model, std::span<const std::uint32_t> users,
                             std::span<const std::uint32_t> items, auto value) {
  if (users.size() != items.size()) throw std::invalid_argument("users and items must pair up");
  const detail::StoredRows& factors = model.for_predicting().users;
  std::vector<float> values(users.size());
  for (const auto [user, item, out] : std::views::zip(users, items, values)) {
    out = value(user < model.summary.users ? factors[user] : nullptr,
                item < model.summary.items ? std::optional(item) : std::nullopt);
  }
  return values;
}

}  // namespace

RowFinder::RowFinder(const Model& model, Axis axis, std::size_t expected)
    : model_(&model.stored()),
      axis_(axis),
      indexed_(expected > ids_of(*model_, axis).size() / 16) {}

std::uint32_t RowFinder::operator()(IdView id) const {
  const detail::StoredIds& ids = ids_of(*model_, axis_);
  return (indexed_ ? ids.find_of_many(id) : ids.find(id)).value_or(unknown_row);
}

std::vector<float> predict_rows(const Model& model, std::span<const std::uint32_t> users,
                                std::span<const std::uint32_t> items) {
  const StoredModel& stored = model.stored();
  return for_pairs(stored, users, items, [&](const float* user, auto item) {
    return predict_value(stored, stored.for_predicting(), user, item);
  });
}

std::vector<float> score_rows(const Model& model, std::span<const std::uint32_t> users,
                              std::span<const std::uint32_t> items) {
  const StoredModel& stored = model.stored();
  return for_pairs(stored, users, items, [&](const float* user, auto item) {
    return user != nullptr && item ? float(score_of(stored.for_predicting(), user, *item))
                                   : std::numeric_limits<float>::quiet_NaN();
  });
}

RankedLists rank(const Model& model, ListKind kind, std::span<const std::uint32_t> rows,
                 std::size_t count, const ItemFilter& filter) {
  const StoredModel& stored = model.stored();
  const detail::StoredFactors& factors = stored.for_ranking();
  if (kind == ListKind::recommend) {
    return items_for(stored, rows, count, filter, [&](std::uint32_t user) {
      return user < stored.summary.users ? taste_of(stored, factors, user) : Taste{};
    });
  }
  const auto known = kind == ListKind::top_items ? stored.summary.users : stored.summary.items;
  if (std::ranges::any_of(rows, [&](std::uint32_t row) { return row >= known; })) {
    throw std::out_of_range("only recommendations can be made for an unknown row");
  }
  if (kind == ListKind::top_items) {
    return items_for(stored, rows, count, filter, [&](std::uint32_t user) {
      return Taste{{std::from_range, std::span(factors.users[user], factors.users.width)}, {}};
    });
  }
  if (kind == ListKind::similar) {
    return joined(similar_items(stored, rows, count, shortlist_of(stored, filter)));
  }
  return joined(best_users(stored, rows, count, kind == ListKind::top_users));
}

RankedLists rank(const Model& model, std::span<const History> histories, std::size_t count,
                 const ItemFilter& filter) {
  const StoredModel& stored = model.stored();
  return items_for(stored, histories, count, filter, [&](const History& history) {
    return taste_of(stored, stored.for_ranking(), history);
  });
}

}  // namespace hibana::ml
