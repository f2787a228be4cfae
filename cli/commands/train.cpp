#include "hibana/ml/train.hpp"

#include <fmt/format.h>

#include <string>

#include "commands.hpp"
#include "invocation.hpp"
#include "rating_flags.hpp"

namespace hibana::cli {
namespace {

using ml::Confidence;
using ml::Duplicates;
using ml::Method;
using ml::Values;

/// What the loops have reported since it was made.
class Steps {
 public:
  explicit Steps(Context& context)
      : subscription_(context.subscribe([this](const Event& heard) {
          const auto* step = std::get_if<event::LoopStep>(&heard.body);
          if (step == nullptr) return;
          for (const auto& [name, value] : step->values) {
            if (name == "seconds") seconds_ += value;
          }
        })) {}

  /// Stops listening, and returns the time that the steps took.
  double seconds() {
    subscription_.reset();
    return seconds_;
  }

 private:
  double seconds_ = 0;
  std::shared_ptr<void> subscription_;
};

std::string describe_values(const ml::RatingSummary& summary) {
  return fmt::format(
      "{} users, {} items and {} values from {:g} to {:g}, taken as {} (see --values)",
      summary.users, summary.items, summary.ratings, summary.lowest, summary.highest,
      summary.values == Values::ratings ? "ratings" : "counts");
}

void write_fits(Invocation& invocation, const ml::Model& model) {
  RowWriter rows(
      invocation.table({"method", "rank", "iterations", "lambda", "lambda_exponent", "alpha"}));
  for (const Method method : {Method::implicit_als, Method::explicit_als}) {
    const auto factors = model.factors(method);
    if (!factors) continue;
    const ml::Fit& fit = factors->fit;
    const bool implicit = method == Method::implicit_als;
    rows.text(implicit ? "implicit" : "explicit").integer(fit.rank).integer(fit.iterations);
    fit.lambda ? rows.real(float(*fit.lambda)).real(float(fit.lambda_exponent))
               : rows.empty().empty();
    implicit ? rows.real(float(fit.alpha)) : rows.empty();
  }
  invocation.write(rows);
}

class Train : public Command {
 public:
  Description describe() override {
    return {
        .name = "train",
        .summary = "Fit a recommender to a table of ratings or counts",
        .example = "hibana train ratings.csv --model films",
        .arguments = with_rating_columns(
            reading_.columns,
            {positional("RATINGS", path_, "A table of user, item and, optionally, value"),
             required(option("--model", "DIR", folder_, "The folder in which to store the model")),
             flag("--overwrite", options_.overwrite, "Replace a model that is already there"),
             flag("--implicit", implicit_, "Fit only the model that ranks"),
             flag("--explicit", explicit_, "Fit only the model that predicts ratings"),
             choice("--values", reading_.values,
                    {{"ratings", Values::ratings}, {"counts", Values::counts}},
                    "What the values mean (judged from their scale)"),
             choice(
                 "--duplicates", reading_.duplicates,
                 {{"last", Duplicates::last}, {"mean", Duplicates::mean}, {"sum", Duplicates::sum}},
                 "What a repeated pair is worth (last for ratings, sum for counts)"),
             option("--rank", "N", options_.rank, "Factors in a row (implicit 64, explicit 30)"),
             option("--iterations", "N", options_.iterations, "(implicit 12, explicit 20)"),
             option("--lambda", "X", options_.lambda, "Regularisation (chosen from the data)"),
             option("--lambda-exponent", "X", options_.lambda_exponent,
                    "A row of n ratings gets lambda * n^X (0 with --lambda, else 0.5)"),
             option("--alpha", "X", options_.alpha, "Scale of confidence (chosen from the data)"),
             choice("--confidence", options_.confidence,
                    {{"damped", Confidence::damped}, {"linear", Confidence::linear}},
                    "How confidence grows with a value (damped)"),
             option("--solver-steps", "N", options_.solver_steps,
                    "Conjugate-gradient steps for each row (implicit 2, explicit 3)"),
             option("--seed", "N", options_.seed, "The same seed gives the same model (0)")})};
  }

  void run(Invocation& invocation) override {
    if (implicit_ && explicit_) {
      throw InputError(
          "--implicit and --explicit exclude each other; with neither, both are fitted");
    }
    if (implicit_) options_.only = Method::implicit_als;
    if (explicit_) {
      options_.only = Method::explicit_als;
      reading_.values = reading_.values.value_or(Values::ratings);
    }
    ml::check_training(folder_, options_);

    Stopwatch& stopwatch = invocation.stopwatch();
    Steps arranging(invocation.context());
    const ml::Ratings ratings = ml::Ratings::load(invocation.context(), path_, reading_);
    stopwatch.reassign(arranging.seconds(), Phase::build);
    invocation.notice(describe_values(ratings.summary()));

    stopwatch.begin(Phase::write);
    Steps iterations(invocation.context());
    const ml::Model model = ml::train(ratings, folder_, options_);
    stopwatch.reassign(iterations.seconds(), Phase::compute);
    write_fits(invocation, model);
  }

 private:
  std::string path_;
  std::string folder_;
  bool implicit_ = false;
  bool explicit_ = false;
  ml::RatingOptions reading_;
  ml::TrainOptions options_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace hibana::cli
