#include <string>
#include <vector>

#include "commands.hpp"
#include "hibana/ml/batch.hpp"
#include "invocation.hpp"
#include "rating_flags.hpp"

namespace hibana::cli {
namespace {

std::vector<Piece> format_predictions(const std::vector<ml::Prediction>& partition,
                                      const RowFormat& format) {
  RowWriter rows(format);
  for (const auto& [user, item, value, basis] : partition) {
    rows.id(user).id(item).real(value).text(name_of(basis));
  }
  return rows.take();
}

class Predict : public Command {
 public:
  Description describe() override {
    return {.name = "predict",
            .summary = "Predict the rating of each pair of user and item",
            .example = "hibana predict films pairs.csv",
            .arguments = with_pair_columns(
                columns_, {positional("MODEL", folder_, "A folder that `train` made"),
                           positional("PAIRS", path_, "A table of user and item")})};
  }

  void run(Invocation& invocation) override {
    const ml::Model model = ml::Model::open(folder_);
    if (!model.fit(ml::Method::explicit_als)) {
      invocation.notice(
          "the model has no explicit fit, so predictions are preferences, not ratings");
    }
    columns_.table = invocation.reading();
    const auto predictions = ml::predict(invocation.context(), model, path_, columns_);
    invocation.write(predictions.map_partitions(
        fn<format_predictions>,
        invocation.table({"user", "item", numbers("prediction"), "basis"})));
  }

 private:
  std::string folder_;
  std::string path_;
  ml::RatingColumns columns_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace hibana::cli
