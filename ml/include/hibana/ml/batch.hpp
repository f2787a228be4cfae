#pragma once

// A model's answers for many users at once, computed across the executors. A job over a table or
// a whole side verifies the model first, so that damage does not show in the middle of the results.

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
                                                std::size_t count, const ItemFilter& filter = {});

/// The same for the given users, in their order.
[[nodiscard]] Dataset<Recommendation> recommend(Context& context, const Model& model,
                                                std::vector<Id> users, std::size_t count,
                                                const ItemFilter& filter = {});

/// The same for the user of each history, folded in.
[[nodiscard]] Dataset<Recommendation> recommend(const Model& model,
                                                const Dataset<History>& histories,
                                                std::size_t count, const ItemFilter& filter = {});

/// The history of each user in a table of ratings, in the natural order of their ids. Rows whose
/// item the model does not know are left out, with a notice.
[[nodiscard]] Dataset<History> read_histories(Context& context, const Model& model,
                                              const std::string& path,
                                              const RatingColumns& columns = {});

/// The history of each of `users`, in their order. It is empty for one who is not in the table.
[[nodiscard]] std::vector<History> histories_of(const Dataset<History>& histories,
                                                const std::vector<Id>& users);

/// `Model::similar` and `Model::audience` for every item, in the natural order of their ids.
[[nodiscard]] Dataset<Match> similar(Context& context, const Model& model, std::size_t count,
                                     const ItemFilter& filter = {});
[[nodiscard]] Dataset<Match> audience(Context& context, const Model& model, std::size_t count);

}  // namespace hibana::ml
