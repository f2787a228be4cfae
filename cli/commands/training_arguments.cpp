#include "training_arguments.hpp"

#include "hibana/console.hpp"
#include "hibana/ml/reading.hpp"
#include "hibana/ml/rehearse.hpp"
#include "rating_flags.hpp"
#include "report/recommenders.hpp"

namespace hibana::cli {
namespace {

using ml::Confidence;
using ml::Duplicates;
using ml::Method;
using ml::Values;

/// What the loops have reported since it was made.
class Steps {
 public:
  Steps(Context& context, bool shown)
      : subscription_(context.subscribe([this, shown](const Event& heard) {
          const auto* step = std::get_if<event::LoopStep>(&heard.body);
          if (step == nullptr) return;
          for (const auto& [name, value] : step->values) {
            if (name == "seconds") seconds_ += value;
          }
          if (shown && step->loop != "biases") tell(step->loop, summary_of(*step));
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

constexpr auto rehearsal_caption =
    "The stored model has seen every rating, so none can test it. These figures are of a second "
    "fit, with its settings, to four fifths of the ratings; it is judged on the other fifth, and "
    "not kept. Any settings that trials chose had sight of that fifth, which flatters them a "
    "little.";

}  // namespace

std::vector<Argument> TrainingArguments::describe(const std::vector<Argument>& own) {
  std::vector<Argument> arguments{
      positional("RATINGS", path, "A table of user, item and, optionally, value"),
      required(option("--model", "DIR", folder, "The folder in which to store the model")),
      flag("--overwrite", options.overwrite, "Replace a model that is already there"),
      flag("--implicit", implicit_only, "Fit only the model that ranks"),
      flag("--explicit", explicit_only, "Fit only the model that predicts ratings"),
      flag("--nonnegative", options.nonnegative, "Keep every factor at or above zero"),
      flag("--no-biases", no_biases, "Predict ratings from the factors alone, as MLlib does"),
      flag("--show-loss", show_loss, "Write each iteration's loss to standard error")};
  arguments.append_range(own);
  arguments.append_range(std::vector{
      option("--lambda-exponent", "X", options.lambda_exponent,
             "A row of n ratings gets lambda * n^X (0 with --lambda, else 0.5)"),
      choice("--confidence", options.confidence,
             {{"damped", Confidence::damped}, {"linear", Confidence::linear}},
             "How confidence grows with a value (damped)"),
      option("--solver-steps", "N", options.solver_steps,
             "Steps for each row in each iteration (2; with --nonnegative, 4)"),
      option("--seed", "N", options.seed, "The same seed gives the same model (0)"),
      choice("--values", reading.values, {{"ratings", Values::ratings}, {"counts", Values::counts}},
             "What the values mean (judged from their scale)"),
      choice("--duplicates", reading.duplicates,
             {{"last", Duplicates::last}, {"mean", Duplicates::mean}, {"sum", Duplicates::sum}},
             "What a repeated pair is worth (last for ratings, sum for counts)")});
  return with_rating_columns(reading.columns, titles.for_report(std::move(arguments)));
}

void TrainingArguments::settle() {
  if (implicit_only && explicit_only) {
    throw InputError("--implicit and --explicit exclude each other; with neither, both are fitted");
  }
  if (implicit_only) options.only = Method::implicit_als;
  if (explicit_only) options.only = Method::explicit_als;
  options.biases = !no_biases;
  reading = ml::reading_for(options, reading);
}

void TrainingArguments::run(Invocation& invocation,
                            FunctionRef<ml::Tuning(const ml::Ratings&)> fit) const {
  titles.check_for_report(invocation);
  Stopwatch& stopwatch = invocation.stopwatch();
  Steps arranging(invocation.context(), false);
  ml::RatingOptions asked = reading;
  asked.columns.table = invocation.reading();
  std::optional ratings = ml::Ratings::load(invocation.context(), path, asked);
  stopwatch.reassign(arranging.seconds(), Phase::build);
  invocation.notice(describe_values(ratings->summary()));

  stopwatch.begin(Phase::write);
  Steps iterations(invocation.context(), show_loss);
  TrialCurves curves;
  auto listening = invocation.context().subscribe([&](const Event& event) { curves.hear(event); });
  const auto [model, trials] = fit(*ratings);
  listening.reset();
  stopwatch.reassign(iterations.seconds(), Phase::compute);

  if (!invocation.has_report()) return;
  ratings.reset();
  tell("note", "for the report, the same settings are fitted again with a fifth held out");
  invocation.illustrate([&](Report& report) { add_curves(report, model, curves, trials); });
  invocation.illustrate([&](Report& report) {
    add_metrics(report, "Quality on held-out ratings",
                ml::rehearse(invocation.context(), folder, path, asked.columns, options),
                ml::EvaluateOptions{}.count, rehearsal_caption);
  });
  invocation.illustrate(
      [&](Report& report) { add_sample_lists(report, model, titles.read(invocation, model)); });
}

std::vector<Heading> fit_columns() {
  return {"method",
          counts("rank"),
          counts("iterations"),
          numbers("lambda"),
          numbers("lambda_exponent"),
          numbers("alpha")};
}

void write_fit(RowWriter& rows, const ml::Fit& fit) {
  const bool implicit = fit.method == Method::implicit_als;
  rows.text(implicit ? "implicit" : "explicit").integer(fit.rank).integer(fit.iterations);
  fit.lambda ? rows.real(float(*fit.lambda)).real(float(fit.lambda_exponent))
             : rows.empty().empty();
  implicit ? rows.real(float(fit.alpha)) : rows.empty();
}

}  // namespace hibana::cli
