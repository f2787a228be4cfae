// The parts of a report that show a recommender.
#pragma once

#include <string>
#include <vector>

#include "commands/list_arguments.hpp"
#include "hibana/ml/evaluate.hpp"
#include "hibana/ml/tune.hpp"
#include "report/report.hpp"

namespace hibana::cli {

/// The held-out score of each trial after each iteration, from the events of a training.
struct TrialCurves {
  struct Curve {
    ml::Method method;
    std::vector<double> scores;  ///< By iteration; NaN before a resumed trial's first.
  };
  std::vector<Curve> curves;
  bool open = false;  ///< Whether the last may still grow.

  void hear(const Event& event);
};

/// The model's losses, and the scores of any trials. `trials` are those of `tune`.
void add_curves(Report& report, const ml::Model& model, const TrialCurves& heard = {},
                const std::vector<ml::Trial>& trials = {});

/// `caption` says which rows were judged.
void add_metrics(Report& report, std::string title, const ml::Evaluation& evaluation,
                 std::size_t list_length, const std::string& caption);

/// The lists of a few users.
void add_sample_lists(Report& report, const ml::Model& model, const OptionalTitles& titles);

/// Shows the result's first rows as lists. The titles of `owners` go above theirs.
void add_result_lists(Report& report, const OptionalTitles& titles = {},
                      const std::vector<Id>& owners = {});

}  // namespace hibana::cli
