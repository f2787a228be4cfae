#include "hibana/ml/model.hpp"

#include <array>
#include <stdexcept>

#include "model/stored_model.hpp"

namespace hibana::ml {
namespace {

FactorMatrix matrix_of(kernels::Rows rows, std::size_t columns) {
  return {rows.data,
          {FactorMatrix::extents_type(rows.count, columns),
           std::array<std::size_t, 2>{rows.stride, 1}}};
}

const std::optional<detail::StoredFactors>& fitted_by(const detail::StoredModel& model,
                                                      Method method) {
  return model
      .factors[method == Method::implicit_als ? detail::implicit_part : detail::explicit_part];
}

IdView id_at(const detail::StoredIds& ids, std::uint32_t row) {
  if (row < ids.size()) return ids[row];
  throw std::out_of_range("the model has no row " + std::to_string(row));
}

}  // namespace

Model::Model(std::shared_ptr<const detail::StoredModel> stored) : stored_(std::move(stored)) {}

Model Model::open(const std::string& folder) { return Model(detail::StoredModel::open(folder)); }

std::uint64_t Model::verify() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, file] : stored_->files) bytes += file.whole().size();
  return bytes;
}

const RatingSummary& Model::summary() const { return stored_->summary; }

std::optional<Fit> Model::fit(Method method) const {
  return fitted_by(*stored_, method).transform([](const auto& stored) { return stored.fit; });
}

std::optional<Factors> Model::factors(Method method) const {
  const auto& stored = fitted_by(*stored_, method);
  if (!stored) return std::nullopt;
  const std::size_t columns = detail::columns_of(stored->fit);
  return Factors{.fit = stored->fit,
                 .users = matrix_of(stored->users.all(), columns),
                 .items = matrix_of(stored->items.all(), columns),
                 .offset = stored->offset};
}

IdView Model::user(std::uint32_t row) const { return id_at(stored_->users, row); }
IdView Model::item(std::uint32_t row) const { return id_at(stored_->items, row); }
std::optional<std::uint32_t> Model::find_user(IdView id) const { return stored_->users.find(id); }
std::optional<std::uint32_t> Model::find_item(IdView id) const { return stored_->items.find(id); }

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
