// The questions that a `Model` answers: from ids to rows, and back.

#include <algorithm>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"
#include "hibana/ml/model.hpp"
#include "query/scores.hpp"

namespace hibana::ml {
namespace {

using detail::List;
using detail::Shortlist;
using detail::StoredModel;
using detail::Taste;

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

const Id& id_of(const Id& user) { return user; }
const Id& id_of(const History& history) { return history.user; }

template <class User>
std::vector<Recommendation> recommend_to(const StoredModel& model, std::span<const User> users,
                                         std::size_t count, const ItemFilter& filter) {
  const Shortlist shortlist = shortlist_of(model, filter);
  std::vector<Recommendation> all;
  for (const auto block : users | std::views::chunk(kernels::selection_block)) {
    std::vector<Taste> tastes;
    for (const User& user : block) tastes.push_back(taste_of(model, model.for_ranking(), user));
    const std::vector<List> lists = best_items(model, tastes, count, shortlist);
    for (const auto& [user, taste, list] : std::views::zip(block, tastes, lists)) {
      std::uint32_t rank = 0;
      for (const auto& [score, item] : list) {
        all.push_back({.user = id_of(user),
                       .rank = ++rank,
                       .item = model.items[item],
                       .score = score,
                       .basis = taste.factors.empty() ? Basis::fallback : Basis::model});
      }
    }
  }
  return all;
}

std::uint32_t row_of_item(const StoredModel& model, const Id& item) {
  if (const auto row = model.items.find(item.view())) return *row;
  throw InputError(model.name + ": the model does not know the item " + excerpt(item.str()) +
                   "; give an id as the training ratings wrote it");
}

/// `find` takes the rows of `items`, and gives a list of rows of `side` for each.
std::vector<Match> matches(const StoredModel& model, std::span<const Id> items,
                           const detail::StoredIds& side, auto find) {
  std::vector<std::uint32_t> rows;
  for (const Id& item : items) rows.push_back(row_of_item(model, item));
  std::vector<Match> all;
  for (const auto& [item, list] : std::views::zip(items, find(rows))) {
    std::uint32_t rank = 0;
    for (const auto& [score, row] : list) all.push_back({item, ++rank, side[row], score});
  }
  return all;
}

Prediction prediction(const StoredModel& model, Id user, const float* factors, Id item) {
  const auto row = model.items.find(item.view());
  return {.user = std::move(user),
          .item = std::move(item),
          .value = predict_value(model, model.for_predicting(), factors, row),
          .basis = factors != nullptr && row ? Basis::model : Basis::fallback};
}

}  // namespace

Prediction Model::predict(Id user, Id item) const {
  const auto row = find_user(user.view());
  const float* factors = row ? stored_->for_predicting().users[*row] : nullptr;
  return prediction(*stored_, std::move(user), factors, std::move(item));
}

Prediction Model::predict(const History& history, Id item) const {
  const Taste taste = taste_of(*stored_, stored_->for_predicting(), history);
  const float* factors = taste.factors.empty() ? nullptr : taste.factors.data();
  return prediction(*stored_, history.user, factors, std::move(item));
}

std::vector<Recommendation> Model::recommend(const Id& user, std::size_t count,
                                             const ItemFilter& filter) const {
  return recommend(std::span(&user, 1), count, filter);
}

std::vector<Recommendation> Model::recommend(const History& history, std::size_t count,
                                             const ItemFilter& filter) const {
  return recommend(std::span(&history, 1), count, filter);
}

std::vector<Recommendation> Model::recommend(std::span<const Id> users, std::size_t count,
                                             const ItemFilter& filter) const {
  return recommend_to(*stored_, users, count, filter);
}

std::vector<Recommendation> Model::recommend(std::span<const History> histories, std::size_t count,
                                             const ItemFilter& filter) const {
  return recommend_to(*stored_, histories, count, filter);
}

std::vector<Match> Model::similar(const Id& item, std::size_t count,
                                  const ItemFilter& filter) const {
  return similar(std::span(&item, 1), count, filter);
}

std::vector<Match> Model::similar(std::span<const Id> items, std::size_t count,
                                  const ItemFilter& filter) const {
  const Shortlist shortlist = shortlist_of(*stored_, filter);
  return matches(*stored_, items, stored_->items, [&](std::span<const std::uint32_t> rows) {
    return similar_items(*stored_, rows, count, shortlist);
  });
}

std::vector<Match> Model::audience(const Id& item, std::size_t count) const {
  return audience(std::span(&item, 1), count);
}

std::vector<Match> Model::audience(std::span<const Id> items, std::size_t count) const {
  return matches(*stored_, items, stored_->users, [&](std::span<const std::uint32_t> rows) {
    return best_users(*stored_, rows, count);
  });
}

Explanation Model::explain(const Id& user, const Id& item, std::size_t count) const {
  return explain(History{.user = user, .items = {}}, item, count);
}

Explanation Model::explain(const History& history, const Id& item, std::size_t count) const {
  const detail::StoredFactors& factors = stored_->for_ranking();
  const std::uint32_t row = row_of_item(*stored_, item);
  Taste taste = taste_of(*stored_, factors, history);
  if (taste.factors.empty()) {
    throw InputError(stored_->name + ": the user " + excerpt(history.user.str()) +
                     " has no past that the model can use, and gets the most popular items; give "
                     "a history with items that they like");
  }
  taste.seen.clear();
  const Shortlist only{.allowed = std::vector{row}};
  Explanation found{.score = best_items(*stored_, {&taste, 1}, 1, only).at(0).at(0).score};
  if (factors.fit.method == Method::explicit_als) {
    found.base = factors.offset + factors.items[row][factors.fit.rank + 1];
  }
  const detail::Past past = past_of(*stored_, history);
  for (const auto [rated, value, term] :
       std::views::zip(past.items, past.values, contributions(*stored_, factors, past, row))) {
    found.reasons.push_back({stored_->items[rated], value, static_cast<float>(term)});
  }
  std::ranges::stable_sort(found.reasons, std::greater{}, &Reason::contribution);
  found.reasons.resize(std::min(count, found.reasons.size()));
  return found;
}

}  // namespace hibana::ml
