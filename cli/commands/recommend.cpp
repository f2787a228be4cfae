// `recommend` and `explain`: a user's best items, and the reasons for them.
#include <algorithm>
#include <string>
#include <vector>

#include "commands.hpp"
#include "hibana/ml/batch.hpp"
#include "list_arguments.hpp"
#include "rating_flags.hpp"
#include "report/recommenders.hpp"

namespace hibana::cli {
namespace {

using HistoryTable = std::optional<Dataset<ml::History>>;

Id user_of_history(const ml::History& history) { return history.user; }

/// Whom the lists are for.
struct UserArguments {
  std::vector<std::string> users;
  std::optional<std::string> history;
  ml::RatingColumns columns;

  std::vector<Argument> with(std::vector<Argument> own) {
    own.push_back(option("--history", "FILE", history, "Ratings since the training, to fold in"));
    return with_rating_columns(columns, std::move(own));
  }

  [[nodiscard]] HistoryTable table(Context& context, const ml::Model& model) const {
    if (!history) return std::nullopt;
    return ml::read_histories(context, model, *history, columns);
  }

  /// A history, perhaps an empty one, for each --user.
  [[nodiscard]] std::vector<ml::History> chosen(const HistoryTable& all) const {
    if (all) return ml::histories_of(*all, {users.begin(), users.end()});
    std::vector<ml::History> empty;
    for (const std::string& user : users) empty.push_back({user, {}});
    return empty;
  }
};

void add_rows(RowWriter& rows, const std::vector<ml::Recommendation>& lists,
              const OptionalTitles& titles) {
  for (const auto& [user, rank, item, score, basis] : lists) {
    add_title(rows.id(user).integer(rank).id(item).real(score).text(name_of(basis)), titles, item);
  }
}

std::vector<Piece> format_lists(const std::vector<ml::Recommendation>& partition,
                                const OptionalTitles& titles, const RowFormat& format) {
  RowWriter rows(format);
  add_rows(rows, partition, titles);
  return rows.take();
}

void tell_of_strangers(Invocation& invocation, const ml::Model& model,
                       const std::vector<ml::History>& histories) {
  const auto is_stranger = [&](const ml::History& history) {
    return history.items.empty() && !model.find_user(history.user.view());
  };
  const auto first = std::ranges::find_if(histories, is_stranger);
  if (first == histories.end()) return;
  const auto more = std::ranges::count_if(histories, is_stranger) - 1;
  invocation.notice(
      "the model does not know the user \"" + first->user.str() +
      (more == 0 ? "\", who gets" : "\" and " + std::to_string(more) + " more, who get") +
      " the most popular items");
}

class Recommend : public Command {
 public:
  Description describe() override {
    return {.name = "recommend",
            .summary = "List each user's best unseen items",
            .example = "hibana recommend films --user 42 -n 5",
            .arguments = lists_.with_item_flags(whom_.with(
                {option("--user", "USER", whom_.users, "Only this user; may be repeated"),
                 option("--users", "FILE", users_path_, "Only these users, one a line")}))};
  }

  void run(Invocation& invocation) override {
    whom_.columns.table = invocation.reading("history");
    Context& context = invocation.context();
    const ml::Model model = lists_.open();
    const ml::ItemFilter filter = lists_.filter(invocation, model);
    const OptionalTitles titles = lists_.titles(invocation, model);
    const RowFormat& format =
        lists_.table(invocation, {"user", counts("rank"), "item", numbers("score"), "basis"});
    invocation.illustrate([](Report& report) { add_result_lists(report); });
    const HistoryTable table = whom_.table(context, model);
    if (users_path_) {
      const auto newcomers = table ? table->map(fn<user_of_history>).collect() : std::vector<Id>();
      for (const Id& user :
           ml::read_users(model, *users_path_, invocation.reading("users"), newcomers)) {
        whom_.users.push_back(user.str());
      }
    } else if (whom_.users.empty()) {
      const auto lists = table ? ml::recommend(model, *table, lists_.count(), filter)
                               : ml::recommend(context, model, lists_.count(), filter);
      return invocation.write(lists.map_partitions(fn<format_lists>, titles, format));
    }
    const auto histories = whom_.chosen(table);
    tell_of_strangers(invocation, model, histories);
    invocation.stopwatch().begin(Phase::compute);
    RowWriter rows(format);
    add_rows(rows, model.recommend(histories, lists_.count(), filter), titles);
    invocation.write(rows);
  }

 private:
  ListArguments lists_;
  UserArguments whom_;
  std::optional<std::string> users_path_;
};

class Explain : public Command {
 public:
  Description describe() override {
    return {.name = "explain",
            .summary = "Show which of a user's past items lead to each recommendation",
            .example = "hibana explain films --user 42 -n 3",
            .arguments = lists_.with_item_flags(whom_.with(
                {required(option("--user", "USER", whom_.users, "May be repeated")),
                 option("--item", "ITEM", items_, "Instead of the user's best; may be repeated"),
                 option("--reasons", "N", reasons_, "Past items for each item (3)")}))};
  }

  void run(Invocation& invocation) override {
    whom_.columns.table = invocation.reading("history");
    if (reasons_ == 0) throw InputError("--reasons is 0; ask for at least one");
    const ml::Model model = lists_.open();
    const ml::ItemFilter filter = lists_.filter(invocation, model);
    const OptionalTitles titles = lists_.titles(invocation, model);
    RowWriter rows(lists_.table(
        invocation,
        {"user", "item", numbers("score"), "because", numbers("value"), numbers("contribution")},
        {"title", "because_title"}));
    const auto histories = whom_.chosen(whom_.table(invocation.context(), model));
    invocation.stopwatch().begin(Phase::compute);
    for (const ml::History& history : histories) {
      for (const Id& item : items_for(model, history, filter)) {
        const ml::Explanation found = model.explain(history, item, reasons_);
        const Id as_trained = model.item(model.find_item(item.view()).value());
        for (const auto& [because, value, contribution] : found.reasons) {
          rows.id(history.user).id(item).real(found.score);
          rows.id(because).real(value).real(contribution);
          add_title(rows, titles, as_trained);
          add_title(rows, titles, because);
        }
      }
    }
    invocation.write(rows);
  }

 private:
  [[nodiscard]] std::vector<Id> items_for(const ml::Model& model, const ml::History& history,
                                          const ml::ItemFilter& filter) const {
    std::vector<Id> items(items_.begin(), items_.end());
    if (!items.empty()) return items;
    for (const auto& best : model.recommend(history, lists_.count(), filter)) {
      items.push_back(best.item);
    }
    return items;
  }

  ListArguments lists_;
  UserArguments whom_;
  std::vector<std::string> items_;
  std::uint32_t reasons_ = 3;
};

}  // namespace

std::unique_ptr<Command> recommend_command() { return std::make_unique<Recommend>(); }
std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace hibana::cli
