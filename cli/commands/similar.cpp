// `similar` and `audience`: the items, or the users, that go with an item.
#include <string>
#include <vector>

#include "commands.hpp"
#include "hibana/ml/batch.hpp"
#include "list_arguments.hpp"
#include "report/recommenders.hpp"

namespace hibana::cli {
namespace {

RowWriter rows_of(const std::vector<ml::Match>& matches, const OptionalTitles& titles,
                  const RowFormat& format) {
  RowWriter rows(format);
  for (const auto& [item, rank, found, score] : matches) {
    add_title(rows.id(item).integer(rank).id(found).real(score), titles, found);
  }
  return rows;
}

std::vector<Piece> format_matches(const std::vector<ml::Match>& partition,
                                  const OptionalTitles& titles, const RowFormat& format) {
  return rows_of(partition, titles, format).take();
}

class Matches : public Command {
 public:
  explicit Matches(bool of_users) : of_users_(of_users) {}

  Description describe() override {
    const Argument item = option("--item", "ITEM", items_, "Only this item; may be repeated");
    if (of_users_) {
      return {.name = "audience",
              .summary = "List the users who would like an item most and have not seen it",
              .example = "hibana audience films --item 318 -n 100",
              .arguments = lists_.with({item})};
    }
    return {.name = "similar",
            .summary = "List the items that are most like an item",
            .example = "hibana similar films --item 318 -n 5",
            .arguments = lists_.with_item_flags({item})};
  }

  void run(Invocation& invocation) override {
    const ml::Model model = lists_.open();
    const ml::ItemFilter filter = lists_.filter(invocation, model);
    const OptionalTitles titles = lists_.titles(invocation, model);
    const RowFormat& format = lists_.table(
        invocation, {"item", counts("rank"), of_users_ ? "user" : "similar", numbers("score")});
    invocation.illustrate([&](Report& report) {
      std::vector<Id> first(items_.begin(), items_.end());
      const auto shown = std::min<std::size_t>(Excerpt::most_rows, model.summary().items);
      for (std::uint32_t row = 0; items_.empty() && row < shown; ++row) {
        first.emplace_back(model.item(row));
      }
      add_result_lists(report, titles, first);
    });
    const std::size_t count = lists_.count();
    if (items_.empty()) {
      const auto matches = of_users_ ? ml::audience(invocation.context(), model, count)
                                     : ml::similar(invocation.context(), model, count, filter);
      return invocation.write(matches.map_partitions(fn<format_matches>, titles, format));
    }
    invocation.stopwatch().begin(Phase::compute);
    const std::vector<Id> items(items_.begin(), items_.end());
    RowWriter rows =
        rows_of(of_users_ ? model.audience(items, count) : model.similar(items, count, filter),
                titles, format);
    invocation.write(rows);
  }

 private:
  bool of_users_;
  ListArguments lists_;
  std::vector<std::string> items_;
};

}  // namespace

std::unique_ptr<Command> similar_command() { return std::make_unique<Matches>(false); }
std::unique_ptr<Command> audience_command() { return std::make_unique<Matches>(true); }

}  // namespace hibana::cli
