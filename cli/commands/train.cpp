#include "commands.hpp"
#include "training_arguments.hpp"

namespace hibana::cli {
namespace {

class Train : public Command {
 public:
  Description describe() override {
    ml::TrainOptions& options = arguments_.options;
    return {
        .name = "train",
        .summary = "Fit a recommender to a table of ratings or counts",
        .example = "hibana train ratings.csv --model films",
        .arguments = arguments_.describe(
            {option("--validation", "FRACTION", options.validation,
                    "Hold this share out to choose the iterations, and then fit to all"),
             option("--warm-start", "DIR", options.warm_start,
                    "Start from this model's factors; it may be the --model"),
             flag("--resume", options.resume, "Go on from where the same training was stopped"),
             option("--rank", "N", options.rank, "Factors in a row (implicit 64, explicit 30)"),
             option("--iterations", "N", options.iterations,
                    "(implicit 12, explicit 20; with --validation, up to 50)"),
             option("--lambda", "X", options.lambda, "Regularisation (chosen from the data)"),
             option("--alpha", "X", options.alpha, "Scale of confidence (chosen from the data)")})};
  }

  void run(Invocation& invocation) override {
    arguments_.settle();
    arguments_.show_loss |= arguments_.options.validation.has_value();
    ml::check_training(arguments_.folder, arguments_.options);
    arguments_.run(invocation, [&](const ml::Ratings& ratings) {
      const ml::Model model = ml::train(ratings, arguments_.folder, arguments_.options);
      RowWriter rows(invocation.table(fit_columns()));
      for (const auto method : {ml::Method::implicit_als, ml::Method::explicit_als}) {
        if (const auto fit = model.fit(method)) write_fit(rows, *fit);
      }
      invocation.write(rows);
      return ml::Tuning{model, {}};
    });
  }

 private:
  TrainingArguments arguments_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace hibana::cli
