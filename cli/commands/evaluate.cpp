#include "hibana/ml/evaluate.hpp"

#include <string>

#include "commands.hpp"
#include "invocation.hpp"
#include "rating_flags.hpp"
#include "report/recommenders.hpp"

namespace hibana::cli {
namespace {

class Evaluate : public Command {
 public:
  Description describe() override {
    return {
        .name = "evaluate",
        .summary = "Judge a model by ratings that it has not seen",
        .example = "hibana evaluate films test.csv",
        .arguments = with_rating_columns(
            options_.columns,
            titles_.for_report(
                {positional("MODEL", folder_, "A folder that `train` made"),
                 positional("TEST", path_, "A table of user, item and, optionally, value"),
                 option("-n,--count", "N", options_.count, "The length of the lists judged (10)"),
                 option("--relevant-from", "X", options_.relevant_from,
                        "The least relevant value (the training mean; any count)")}))};
  }

  void run(Invocation& invocation) override {
    titles_.check_for_report(invocation);
    const ml::Model model = ml::Model::open(folder_);
    invocation.stopwatch().begin(Phase::compute);
    options_.columns.table = invocation.reading();
    const ml::Evaluation result = ml::evaluate(invocation.context(), model, path_, options_);

    RowWriter rows(invocation.table({"metric", numbers("value"), numbers("baseline")}));
    const auto add = [&](const std::string& name, const ml::Metric& metric) {
      rows.text(name).real(float(metric.value)).real(float(metric.baseline));
    };
    if (result.errors) {
      add("rmse", result.errors->rmse);
      add("mae", result.errors->mae);
    }
    if (result.ranking) {
      const std::string at = '@' + std::to_string(options_.count);
      add("precision" + at, result.ranking->precision);
      add("recall" + at, result.ranking->recall);
      add("ndcg" + at, result.ranking->ndcg);
      add("map" + at, result.ranking->map);
      add("coverage", result.ranking->coverage);
    } else {
      invocation.notice("no known user has a relevant test row, so no list was judged");
    }
    rows.text("cold_rows").integer(result.cold_rows).empty();
    invocation.write(rows);
    invocation.illustrate([&](Report& report) {
      add_metrics(report, "Quality on the test ratings", result, options_.count,
                  "The stored model is judged on the rows of TEST, which it should not have seen.");
      add_curves(report, model);
      add_sample_lists(report, model, titles_.read(invocation, model));
    });
  }

 private:
  std::string folder_;
  std::string path_;
  ml::EvaluateOptions options_;
  TitleArguments titles_;
};

}  // namespace

std::unique_ptr<Command> evaluate_command() { return std::make_unique<Evaluate>(); }

}  // namespace hibana::cli
