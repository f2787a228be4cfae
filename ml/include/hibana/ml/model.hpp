#pragma once

#include <cstddef>
#include <cstdint>
#include <mdspan>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hibana/ids/id.hpp"
#include "hibana/ml/fit.hpp"
#include "hibana/ml/summary.hpp"
#include "hibana/serial/codec.hpp"

namespace hibana::ml {
namespace detail {
struct StoredModel;
}

enum class Basis : std::uint8_t {
  model,
  fallback,  ///< The user or the item was not in the training ratings.
};

/// "model" or "fallback".
constexpr const char* name_of(Basis basis) { return basis == Basis::model ? "model" : "fallback"; }

struct Prediction {
  Id user;
  Id item;
  float value = 0;
  Basis basis = Basis::model;
};

struct Recommendation {
  Id user;
  std::uint32_t rank = 0;  ///< From 1.
  Id item;
  float score = 0;
  Basis basis = Basis::model;
};

using FactorMatrix = std::mdspan<const float, std::dextents<std::size_t, 2>, std::layout_stride>;

/// A row for each user and each item, in the natural order of their ids. A score is `offset` plus
/// the dot product of two rows. Explicit ALS has two columns past its rank, for the biases:
/// (bias, 1) for a user and (1, bias) for an item.
struct Factors {
  Fit fit;
  FactorMatrix users;
  FactorMatrix items;
  float offset = 0;
};

/// A trained model, mapped into memory from its folder. It needs no `Context`, never changes, and
/// may be used from any number of threads. Copies share the mapping, which keeps alive the views
/// that a model gives out. As an argument of a task, it is opened again on the executor.
class Model {
 public:
  /// Checks every byte. Throws `InputError`, with the file's name, for a missing or damaged model.
  [[nodiscard]] static Model open(const std::string& folder);

  [[nodiscard]] const RatingSummary& summary() const;
  /// Empty if the model was not fitted by that method.
  [[nodiscard]] std::optional<Factors> factors(Method method) const;

  [[nodiscard]] IdView user(std::uint32_t row) const;
  [[nodiscard]] IdView item(std::uint32_t row) const;
  [[nodiscard]] std::optional<std::uint32_t> find_user(IdView id) const;
  [[nodiscard]] std::optional<std::uint32_t> find_item(IdView id) const;

  /// The rating, within the training scale, if there is an explicit fit; else the implicit score.
  [[nodiscard]] Prediction predict(Id user, Id item) const;

  /// The `count` best items that the user has not seen, or all of them if there are fewer. An
  /// unknown user gets the most popular, scored by the share of users who have seen them.
  [[nodiscard]] std::vector<Recommendation> recommend(const Id& user, std::size_t count) const;
  /// The same for each user in turn, which is much faster than a call for each.
  [[nodiscard]] std::vector<Recommendation> recommend(std::span<const Id> users,
                                                      std::size_t count) const;

  [[nodiscard]] const detail::StoredModel& stored() const { return *stored_; }

 private:
  friend struct Codec<Model>;

  explicit Model(std::shared_ptr<const detail::StoredModel> stored);

  std::shared_ptr<const detail::StoredModel> stored_;
};

}  // namespace hibana::ml

template <>
struct hibana::Codec<hibana::ml::Model> {
  static void encode(Writer& out, const ml::Model& model);
  static ml::Model decode(Reader& in);
};
