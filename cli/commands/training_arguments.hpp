// What `train` and `tune` share: their flags, reading the ratings, and reporting on the fits.
#pragma once

#include <string>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/ml/tune.hpp"
#include "invocation.hpp"
#include "list_arguments.hpp"

namespace hibana::cli {

struct TrainingArguments {
  std::string path;
  std::string folder;
  ml::RatingOptions reading;
  ml::TrainOptions options;
  bool implicit_only = false;
  bool explicit_only = false;
  bool no_biases = false;
  bool show_loss = false;
  TitleArguments titles;

  /// The shared arguments, with a command's `own` among them.
  std::vector<Argument> describe(const std::vector<Argument>& own);

  /// Completes the options from the flags.
  void settle();

  /// Reads the ratings and hands them to `fit`, keeping the clock and showing the losses. What
  /// `fit` gives goes into the report.
  void run(Invocation& invocation, FunctionRef<ml::Tuning(const ml::Ratings&)> fit) const;
};

/// The headings of the cells that `write_fit` writes.
std::vector<Heading> fit_columns();
void write_fit(RowWriter& rows, const ml::Fit& fit);

}  // namespace hibana::cli
