#pragma once

// A user as a query sees them: trained, folded in from a history, or unknown.

#include <cstdint>
#include <span>
#include <vector>

#include "hibana/ml/model.hpp"
#include "model/stored_model.hpp"

namespace hibana::ml::detail {

struct Taste {
  std::vector<float> factors;       ///< As a stored row. Empty if the user gets the fallback.
  std::vector<std::uint32_t> seen;  ///< Ascending.
};

[[nodiscard]] Taste taste_of(const StoredModel& model, const StoredFactors& factors,
                             std::uint32_t user);
[[nodiscard]] Taste taste_of(const StoredModel& model, const StoredFactors& factors,
                             const Id& user);
[[nodiscard]] Taste taste_of(const StoredModel& model, const StoredFactors& factors,
                             const History& history);

/// The rows of the items that a user has rated, ascending, with a value for each.
struct Past {
  std::vector<std::uint32_t> items;
  std::vector<float> values;
};

/// What the history lists and, if the model knows its user, what it does not.
[[nodiscard]] Past past_of(const StoredModel& model, const History& history);

/// What each past item adds to the score of `item`. A user's factors are linear in their targets,
/// x = sum target_j A^-1 y_j, so the score y'x is a sum with a term for each (Hu et al., 2008).
[[nodiscard]] std::vector<double> contributions(const StoredModel& model,
                                                const StoredFactors& factors, const Past& past,
                                                std::uint32_t item);

}  // namespace hibana::ml::detail
