#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <mdspan>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hibana/broadcast.hpp"
#include "hibana/ids/id.hpp"
#include "hibana/ml/fit.hpp"
#include "hibana/ml/summary.hpp"
#include "hibana/serial/codec.hpp"

namespace hibana::ml {
namespace detail {
struct StoredModel;
struct Opening;
}  // namespace detail

enum class Basis : std::uint8_t {
  model,
  fallback,  ///< The user or the item is unknown, or a list's user has liked nothing.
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

/// An item that is like `item`, or a user who may want it.
struct Match {
  Id item;
  std::uint32_t rank = 0;  ///< From 1.
  Id found;
  float score = 0;
};

/// Which items a list may hold. Ids that the model does not know change nothing.
struct ItemFilter {
  std::optional<std::vector<Id>> allow = {};  ///< If given, only these.
  std::vector<Id> deny = {};                  ///< Never these, even if they are allowed.
};

struct Rated {
  Id item;
  /// With none, it counts once, or has the highest rating of the training scale.
  std::optional<float> value = {};
};

/// What a user has done since the training. It is *folded in*: the user's factors are solved for
/// it, and the model does not change. Unknown items are ignored, and repeated ones merge as they
/// did in training. A known user also keeps the past items that are not listed here.
struct History {
  Id user;
  std::vector<Rated> items;
};

/// One of a user's past items, and what it adds to the score of another.
struct Reason {
  Id item;
  float value = 0;
  float contribution = 0;
};

/// `base` and all the contributions add up to the score that the user's ratings give against the
/// final item factors. For a folded-in user that is `score`. A trained user's is close to it.
struct Explanation {
  float score = 0;              ///< As `recommend` gives it.
  float base = 0;               ///< 0, or for an explicit fit the mean plus the item's bias.
  std::vector<Reason> reasons;  ///< The largest contribution first.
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
///
/// Each block of a file is checked when it is first read, so any call may throw an `InputError`
/// that names a damaged file. No answer comes from damaged bytes.
class Model {
 public:
  static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

  /// Takes the same short time at any size. Throws `InputError` for a missing or damaged model.
  [[nodiscard]] static Model open(const std::string& folder);

  /// Checks every byte now, so that no later call finds damage. Returns their number.
  std::uint64_t verify() const;

  [[nodiscard]] const RatingSummary& summary() const;
  /// Each is empty if the model was not fitted by that method. `factors` checks all that it shows.
  [[nodiscard]] std::optional<Fit> fit(Method method) const;
  [[nodiscard]] std::optional<Factors> factors(Method method) const;

  [[nodiscard]] IdView user(std::uint32_t row) const;
  [[nodiscard]] IdView item(std::uint32_t row) const;
  [[nodiscard]] std::optional<std::uint32_t> find_user(IdView id) const;
  [[nodiscard]] std::optional<std::uint32_t> find_item(IdView id) const;

  /// The rating, within the training scale, if there is an explicit fit; else the implicit score.
  [[nodiscard]] Prediction predict(Id user, Id item) const;
  [[nodiscard]] Prediction predict(const History& history, Id item) const;

  /// The `count` best items that the user has not seen, or all of them if there are fewer. An
  /// unknown user gets the most popular, scored by the share of users who have seen them.
  [[nodiscard]] std::vector<Recommendation> recommend(const Id& user, std::size_t count,
                                                      const ItemFilter& filter = {}) const;
  /// The same after folding in. A history that shows no liking gets the most popular.
  [[nodiscard]] std::vector<Recommendation> recommend(const History& history, std::size_t count,
                                                      const ItemFilter& filter = {}) const;
  /// The same for each user in turn, which is faster than a call for each.
  [[nodiscard]] std::vector<Recommendation> recommend(std::span<const Id> users, std::size_t count,
                                                      const ItemFilter& filter = {}) const;
  [[nodiscard]] std::vector<Recommendation> recommend(std::span<const History> histories,
                                                      std::size_t count,
                                                      const ItemFilter& filter = {}) const;

  /// The `count` other items whose factors have the highest cosine with the item's. Here and below,
  /// an unknown item is an `InputError`.
  [[nodiscard]] std::vector<Match> similar(const Id& item, std::size_t count,
                                           const ItemFilter& filter = {}) const;
  [[nodiscard]] std::vector<Match> similar(std::span<const Id> items, std::size_t count,
                                           const ItemFilter& filter = {}) const;

  /// The `count` users with the highest score for the item, of those who have not seen it.
  [[nodiscard]] std::vector<Match> audience(const Id& item, std::size_t count) const;
  [[nodiscard]] std::vector<Match> audience(std::span<const Id> items, std::size_t count) const;

  /// The `count` past items that add most to the user's score for `item`. Throws `InputError` for a
  /// user who gets the fallback.
  [[nodiscard]] Explanation explain(const Id& user, const Id& item, std::size_t count = all) const;
  [[nodiscard]] Explanation explain(const History& history, const Id& item,
                                    std::size_t count = all) const;

  [[nodiscard]] const detail::StoredModel& stored() const { return *stored_; }

 private:
  friend struct Codec<Model>;

  explicit Model(Broadcast<detail::Opening> opening);

  Broadcast<detail::Opening> opening_;  // So an executor opens the files once, and keeps them.
  std::shared_ptr<const detail::StoredModel> stored_;
};

}  // namespace hibana::ml

template <>
struct hibana::Codec<hibana::ml::Model> {
  static void encode(Writer& out, const ml::Model& model);
  static ml::Model decode(Reader& in);
};
