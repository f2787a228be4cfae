#include "hibana/ml/model.hpp"

#include <array>
#include <stdexcept>

#include "hibana/resource_manager.hpp"
#include "model/stored_model.hpp"

/// It travels as the folder's path, and is opened again on arrival.
struct hibana::ml::detail::Opening {
  std::shared_ptr<const StoredModel> stored;
};

template <>
struct hibana::Codec<hibana::ml::detail::Opening> {
  static void encode(Writer& out, const ml::detail::Opening& opening) {
    lend(opening.stored->path, opening.stored->identity);
    hibana::encode(out, std::pair(opening.stored->path, opening.stored->identity));
  }
  static ml::detail::Opening decode(Reader& in) {
    const auto [path, identity] = hibana::decode<std::pair<std::string, std::uint64_t>>(in);
    return {ml::detail::StoredModel::open(borrow(path, identity), identity)};
  }
};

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

Model::Model(Broadcast<detail::Opening> opening)
    : opening_(std::move(opening)), stored_(opening_->stored) {}

Model Model::open(const std::string& folder) {
  auto opening = hibana::detail::Parcel::of(detail::Opening{detail::StoredModel::open(folder)});
  return Model(Broadcast<detail::Opening>(hibana::detail::make_broadcast(std::move(opening))));
}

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
  hibana::encode(out, model.opening_);
}

ml::Model Codec<ml::Model>::decode(Reader& in) {
  return ml::Model(hibana::decode<Broadcast<ml::detail::Opening>>(in));
}

}  // namespace hibana
