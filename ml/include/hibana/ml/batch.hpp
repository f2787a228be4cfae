#pragma once

// A model's answers for many users at once, computed across the executors.

#include <cstddef>
#include <string>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml {

/// A prediction for each row of a table of users and items, in the table's order. The whole table
/// is checked first, so a bad row is an `InputError` here and not in the middle of the results.
[[nodiscard]] Dataset<Prediction> predict(Context& context, const Model& model,
                                          const std::string& path,
                                          const RatingColumns& columns = {});

/// The `count` best unseen items of every user, in the natural order of the users' ids.
[[nodiscard]] Dataset<Recommendation> recommend(Context& context, const Model& model,
                                                std::size_t count);

/// The same for the given users, in their order.
[[nodiscard]] Dataset<Recommendation> recommend(Context& context, const Model& model,
                                                std::vector<Id> users, std::size_t count);

}  // namespace hibana::ml
