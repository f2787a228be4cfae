#pragma once

#include <string>

#include "hibana/ml/evaluate.hpp"
#include "hibana/ml/train.hpp"

namespace hibana::ml {

/// Judges the model in `folder`, which has seen all the ratings in `path`, so they are no test. It
/// holds out a fifth of them at random, fits the model's settings to the training part from a
/// cold start, and evaluates that fit on the rest. `options` are those that the model was trained
/// with. The second fit lies hidden beside the model until the call returns.
[[nodiscard]] Evaluation rehearse(Context& context, const std::string& folder,
                                  const std::string& path, const RatingColumns& columns,
                                  const TrainOptions& options);

}  // namespace hibana::ml
