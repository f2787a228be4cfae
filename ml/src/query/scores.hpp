#pragma once

// A model's answers, for items given by their rows.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/products.hpp"
#include "model/stored_model.hpp"
#include "query/taste.hpp"

namespace hibana::ml::detail {

using List = std::vector<kernels::Candidate>;

/// An `ItemFilter` as ascending rows.
struct Shortlist {
  std::optional<std::vector<std::uint32_t>> allowed = {};
  std::vector<std::uint32_t> denied = {};
};

/// The offset plus the product of a row of factors and an item's.
[[nodiscard]] double score_of(const StoredFactors& factors, const float* user, std::uint32_t item);

/// `user` is a row of factors. Either side is empty for an id that the model does not know.
[[nodiscard]] float predict_value(const StoredModel& model, const StoredFactors& factors,
                                  const float* user, std::optional<std::uint32_t> item);

/// The best `count` unseen items of each user, or the most popular for one with no factors.
[[nodiscard]] std::vector<List> best_items(const StoredModel& model, std::span<const Taste> users,
                                           std::size_t count, const Shortlist& shortlist = {});

/// The `count` unseen items with the most ratings, scored by the share of users who rated them.
[[nodiscard]] List most_popular(const StoredModel& model, std::size_t count,
                                std::span<const std::uint32_t> seen,
                                const Shortlist& shortlist = {});

/// For each item, the `count` others with the highest cosine.
[[nodiscard]] std::vector<List> similar_items(const StoredModel& model,
                                              std::span<const std::uint32_t> items,
                                              std::size_t count, const Shortlist& shortlist);

/// For each item, the `count` users with the highest score who have not seen it, or with `anyone`
/// of all users.
[[nodiscard]] std::vector<List> best_users(const StoredModel& model,
                                           std::span<const std::uint32_t> items, std::size_t count,
                                           bool anyone);

}  // namespace hibana::ml::detail
