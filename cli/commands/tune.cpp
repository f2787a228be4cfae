#include "hibana/ml/tune.hpp"

#include <ranges>

#include "commands.hpp"
#include "training_arguments.hpp"

namespace hibana::cli {
namespace {

/// A flag that may be repeated, and also takes several values with commas between.
template <class T>
Argument list(const std::string& name, std::string value_name, std::vector<T>& values) {
  Argument argument = option(name, std::move(value_name), values, "The values to try (searched)");
  argument.store = [one = argument.store](const std::string& text) {
    if (text.empty()) one(text);
    for (const auto value : std::views::split(text, ',')) one(std::string(std::from_range, value));
  };
  return argument;
}

class Tune : public Command {
 public:
  Description describe() override {
    return {
        .name = "tune",
        .summary = "Search for a recommender's best settings, and fit it with them",
        .example = "hibana tune ratings.csv --model films --rank 32,64",
        .arguments = arguments_.describe(
            {option("--validation", "FRACTION", arguments_.options.validation,
                    "The share of the ratings on which trials are scored (0.2)"),
             list("--rank", "N,...", options_.ranks), list("--lambda", "X,...", options_.lambdas),
             list("--alpha", "X,...", options_.alphas),
             option("--iterations", "N", arguments_.options.iterations,
                    "The most in a trial (50)")})};
  }

  void run(Invocation& invocation) override {
    arguments_.settle();
    options_.train = arguments_.options;
    ml::check_tuning(arguments_.folder, options_);
    arguments_.run(invocation, [&](const ml::Ratings& ratings) {
      ml::Tuning tuning = ml::tune(ratings, arguments_.folder, options_);
      std::vector<Heading> columns = fit_columns();
      columns.insert(columns.end(), {"metric", numbers("score"), "chosen"});
      RowWriter rows(invocation.table(std::move(columns)));
      for (const auto& [fit, score, chosen] : tuning.trials) {
        write_fit(rows, fit);
        rows.text(ml::metric_of(fit.method)).real(float(score)).text(chosen ? "yes" : "no");
      }
      invocation.write(rows);
      return tuning;
    });
  }

 private:
  TrainingArguments arguments_;
  ml::TuneOptions options_;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace hibana::cli
