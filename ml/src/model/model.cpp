#include "hibana/ml/model.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "model/stored_model.hpp"
#include "query/scores.hpp"

namespace hibana::ml {
namespace {

FactorMatrix matrix_of(kernels::Rows rows, std::size_t columns) {
  return {rows.data,
          {FactorMatrix::extents_type(rows.count, columns),
           std::array<std::size_t, 2>{rows.stride, 1}}};
}

}  // namespace

Model::Model(std::shared_ptr<const detail::StoredModel> stored) : stored_(std::move(stored)) {}

Model Model::open(const std::string& folder) { return Model(detail::StoredModel::open(folder)); }

const RatingSummary& Model::summary() const { return stored_->summary; }

std::optional<Factors> Model::factors(Method method) const {
  const auto& stored =
      stored_
          ->factors[method == Method::implicit_als ? detail::implicit_part : detail::explicit_part];
  if (!stored) return std::nullopt;
  const std::size_t columns = detail::columns_of(stored->fit);
  return Factors{.fit = stored->fit,
                 .users = matrix_of(stored->users, columns),
                 .items = matrix_of(stored->items, columns),
                 .offset = stored->offset};
}

IdView Model::user(std::uint32_t row) const { return stored_->users[row]; }
IdView Model::item(std::uint32_t row) const { return stored_->items[row]; }
std::optional<std::uint32_t> Model::find_user(IdView id) const { return stored_->users.find(id); }
std::optional<std::uint32_t> Model::find_item(IdView id) const { return stored_->items.find(id); }

Prediction Model::predict(Id user, Id item) const {
  const auto user_row = find_user(user.view());
  const auto item_row = find_item(item.view());
  return {.user = std::move(user),
          .item = std::move(item),
          .value = detail::predict_value(*stored_, stored_->for_predicting(), user_row, item_row),
          .basis = user_row && item_row ? Basis::model : Basis::fallback};
}

std::vector<Recommendation> Model::recommend(const Id& user, std::size_t count) const {
  return recommend(std::span(&user, 1), count);
}

std::vector<Recommendation> Model::recommend(std::span<const Id> users, std::size_t count) const {
  std::vector<std::uint32_t> rows;
  std::vector<bool> known;
  for (const Id& user : users) {
    const auto row = find_user(user.view());
    known.push_back(row.has_value());
    if (row) rows.push_back(*row);
  }
  const std::vector<detail::List> lists = detail::best_items(*stored_, rows, count);
  const detail::List popular =
      rows.size() < users.size() ? detail::most_popular(*stored_, count) : detail::List{};

  std::vector<Recommendation> all;
  all.reserve(users.size() * std::min<std::size_t>(count, summary().items));
  auto next_list = lists.begin();
  for (const auto& [user, is_known] : std::views::zip(users, known)) {
    std::uint32_t rank = 0;
    for (const kernels::Candidate& candidate : is_known ? *next_list++ : popular) {
      all.push_back({.user = user,
                     .rank = ++rank,
                     .item = item(candidate.item),
                     .score = candidate.score,
                     .basis = is_known ? Basis::model : Basis::fallback});
    }
  }
  return all;
}

}  // namespace hibana::ml

namespace hibana {

void Codec<ml::Model>::encode(Writer& out, const ml::Model& model) {
  hibana::encode(out, std::pair(model.stored_->path, model.stored_->identity));
}

ml::Model Codec<ml::Model>::decode(Reader& in) {
  const auto [path, identity] = hibana::decode<std::pair<std::string, std::uint64_t>>(in);
  return ml::Model(ml::detail::StoredModel::open(path, identity));
}

}  // namespace hibana
