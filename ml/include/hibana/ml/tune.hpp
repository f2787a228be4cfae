#pragma once

#include <string>
#include <vector>

#include "hibana/ml/train.hpp"

namespace hibana::ml {

/// Every combination of the listed values is tried. From the best, the search goes on by itself in
/// the settings that have no list, for as long as the score improves.
struct TuneOptions {
  /// What all trials share. A `rank`, `lambda` or `alpha` here joins its list. `validation` is 0.2
  /// by default.
  TrainOptions train = {};
  std::vector<int> ranks = {};
  std::vector<double> lambdas = {};
  std::vector<double> alphas = {};
};

struct Trial {
  /// Its `iterations` are those that scored best.
  Fit fit;
  /// On the held-out ratings, by the metric that `metric_of` names.
  double score = 0;
  /// Whether the model was fitted with these settings.
  bool chosen = false;
};

struct Tuning {
  Model model;
  std::vector<Trial> trials;  ///< In the order in which they ran.
};

/// Tries settings on one split of the ratings, which are not read again. Then fits the best of each
/// method to all the ratings, and stores the model as `train` does.
Tuning tune(const Ratings& ratings, const std::string& folder, const TuneOptions& options = {});

/// Throws the `InputError` that `tune` would for a bad option or folder, with no ratings read.
void check_tuning(const std::string& folder, const TuneOptions& options);

}  // namespace hibana::ml
