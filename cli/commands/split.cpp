#include "hibana/ml/split.hpp"

#include <string>

#include "commands.hpp"
#include "invocation.hpp"
#include "rating_flags.hpp"

namespace hibana::cli {
namespace {

using ml::SplitBy;

class Split : public Command {
 public:
  Description describe() override {
    return {
        .name = "split",
        .summary = "Divide ratings into a training file and a test file that share no pair",
        .example = "hibana split ratings.csv --train train.csv --test test.csv --by time",
        .arguments = with_rating_columns(
            options_.columns,
            {positional("RATINGS", path_, "A table of user, item and, optionally, value and time"),
             required(option("--train", "FILE", train_, "The file to write for `train`")),
             required(option("--test", "FILE", test_, "The file to write for `evaluate`")),
             choice("--by", by_,
                    {{"random", SplitBy::random}, {"time", SplitBy::time}, {"last", SplitBy::last}},
                    "Hold out random pairs, the latest rows, or each user's latest items (random)"),
             option("--fraction", "X", fraction_, "The test's share, at random or by time (0.2)"),
             option("--seed", "N", seed_, "The same seed draws the same pairs (0)"),
             option("--from", "TIME", options_.from, "By time, the first moment of the test"),
             option("--last", "K", last_, "Hold out each user's K latest items (1)"),
             option("--time-column", "COLUMN", options_.time_column,
                    "By heading or position, or none for the order of the rows"),
             choice("--dates", options_.date_order,
                    {{"day-first", ml::DateOrder::day_first},
                     {"month-first", ml::DateOrder::month_first},
                     {"year-first", ml::DateOrder::year_first}},
                    "How to read 01/02/03, if the table's dates do not show it")})};
  }

  void run(Invocation& invocation) override {
    settle_options();
    options_.columns.table = invocation.reading();
    invocation.stopwatch().begin(Phase::compute);
    const auto [train, test, dropped] =
        ml::split(invocation.context(), path_, train_, test_, options_);
    if (dropped > 0) {
      invocation.notice("rows after the cut that repeat a training pair are in neither file: " +
                        std::to_string(dropped));
    }
    RowWriter rows(invocation.table({counts("train"), counts("test"), counts("dropped")}));
    invocation.write(rows.integer(train).integer(test).integer(dropped));
  }

 private:
  void settle_options() {
    const SplitBy by =
        by_.value_or(last_ ? SplitBy::last : (options_.from ? SplitBy::time : SplitBy::random));
    const auto refuse_if = [](bool misplaced, const std::string& flag, const char* place) {
      if (misplaced) throw InputError(flag + " goes only with " + place);
    };
    refuse_if(last_ && by != SplitBy::last, "--last", "--by last");
    refuse_if(options_.from && by != SplitBy::time, "--from", "--by time");
    refuse_if(seed_ && by != SplitBy::random, "--seed", "--by random");
    refuse_if(!options_.time_column.empty() && by == SplitBy::random, "--time-column",
              "--by time or --by last");
    refuse_if(fraction_ && (by == SplitBy::last || options_.from), "--fraction",
              "--by random, or --by time without --from");
    options_.by = by;
    options_.fraction = fraction_.value_or(options_.fraction);
    options_.seed = seed_.value_or(options_.seed);
    options_.last = last_.value_or(options_.last);
  }

  std::string path_;
  std::string train_;
  std::string test_;
  std::optional<SplitBy> by_;
  std::optional<double> fraction_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::uint32_t> last_;
  ml::SplitOptions options_;
};

}  // namespace

std::unique_ptr<Command> split_command() { return std::make_unique<Split>(); }

}  // namespace hibana::cli
