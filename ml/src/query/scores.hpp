#pragma once

// A model's answers, for users and items given by their rows.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/products.hpp"
#include "model/stored_model.hpp"

namespace hibana::ml::detail {

using List = std::vector<kernels::Candidate>;

/// An empty row stands for an id that the model does not know.
[[nodiscard]] float predict_value(const StoredModel& model, const StoredFactors& factors,
                                  std::optional<std::uint32_t> user,
                                  std::optional<std::uint32_t> item);

/// The best `count` unseen items of each user.
[[nodiscard]] std::vector<List> best_items(const StoredModel& model,
                                           std::span<const std::uint32_t> users, std::size_t count);

/// The `count` items with the most ratings, scored by the share of users who rated them.
[[nodiscard]] List most_popular(const StoredModel& model, std::size_t count);

}  // namespace hibana::ml::detail
