// The questions that a `Model` answers: from ids to rows, and back.

#include <algorithm>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"
#include "hibana/ml/by_row.hpp"
#include "query/scores.hpp"

namespace hibana::ml {
namespace {

using detail::Shortlist;
using detail::StoredModel;
using detail::Taste;

const Id& id_of(const Id& user) { return user; }
const Id& id_of(const History& history) { return history.user; }

/// Calls `add(asker, rank, entry, basis)` for each entry of the list of each asker.
void for_each_entry(const auto& askers, const RankedLists& lists, auto add) {
  std::size_t entry = 0;
  for (const auto& [asker, length, basis] : std::views::zip(askers, lists.lengths, lists.bases)) {
    for (std::uint32_t rank = 1; rank <= length; ++rank) add(id_of(asker), rank, entry++, basis);
  }
}

std::vector<Recommendation> recommendations(const StoredModel& model, const auto& users,
                                            const RankedLists& lists) {
  std::vector<Recommendation> all;
  all.reserve(lists.rows.size());
  for_each_entry(users, lists, [&](const Id& user, auto rank, auto entry, Basis basis) {
    all.push_back({user, rank, model.items[lists.rows[entry]], lists.scores[entry], basis});
  });
  return all;
}

std::uint32_t row_of_item(const StoredModel& model, const Id& item) {
  if (const auto row = model.items.find(item.view())) return *row;
  throw InputError(model.name + ": the model does not know the item " + excerpt(item.str()) +
                   "; give an id as the training ratings wrote it");
}

std::vector<Match> matches(const Model& model, ListKind kind, std::span<const Id> items,
                           std::size_t count, const ItemFilter& filter) {
  const StoredModel& stored = model.stored();
  std::vector<std::uint32_t> rows;
  for (const Id& item : items) rows.push_back(row_of_item(stored, item));
  const RankedLists lists = rank(model, kind, rows, count, filter);
  const detail::StoredIds& side = kind == ListKind::similar ? stored.items : stored.users;
  std::vector<Match> all;
  for_each_entry(items, lists, [&](const Id& item, auto rank, auto entry, Basis /*basis*/) {
    all.push_back({item, rank, side[lists.rows[entry]], lists.scores[entry]});
  });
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
  std::vector<std::uint32_t> rows;
  for (const Id& user : users) rows.push_back(find_user(user.view()).value_or(unknown_row));
  return recommendations(*stored_, users, rank(*this, ListKind::recommend, rows, count, filter));
}

std::vector<Recommendation> Model::recommend(std::span<const History> histories, std::size_t count,
                                             const ItemFilter& filter) const {
  return recommendations(*stored_, histories, rank(*this, histories, count, filter));
}

std::vector<Match> Model::similar(const Id& item, std::size_t count,
                                  const ItemFilter& filter) const {
  return similar(std::span(&item, 1), count, filter);
}

std::vector<Match> Model::similar(std::span<const Id> items, std::size_t count,
                                  const ItemFilter& filter) const {
  return matches(*this, ListKind::similar, items, count, filter);
}

std::vector<Match> Model::audience(const Id& item, std::size_t count) const {
  return audience(std::span(&item, 1), count);
}

std::vector<Match> Model::audience(std::span<const Id> items, std::size_t count) const {
  return matches(*this, ListKind::audience, items, count, {});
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
