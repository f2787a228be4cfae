#include <cstdint>
#include <string>
#include <vector>

#include "commands.hpp"
#include "hibana/ml/batch.hpp"
#include "invocation.hpp"

namespace hibana::cli {
namespace {

std::vector<Piece> format_rows(const std::vector<ml::Recommendation>& partition,
                               const RowFormat& format) {
  RowWriter rows(format);
  for (const auto& [user, rank, item, score, basis] : partition) {
    rows.id(user).integer(rank).id(item).real(score).text(name_of(basis));
  }
  return rows.take();
}

class Recommend : public Command {
 public:
  Description describe() override {
    return {.name = "recommend",
            .summary = "List each user's best unseen items",
            .example = "hibana recommend films --user 42 -n 5",
            .arguments = {positional("MODEL", folder_, "A folder that `train` made"),
                          option("--user", "USER", users_, "Only this user; may be repeated"),
                          option("-n,--count", "N", count_, "Items for each user (10)")}};
  }

  void run(Invocation& invocation) override {
    if (count_ == 0) throw InputError("-n is 0; a list needs at least one item");
    const ml::Model model = ml::Model::open(folder_);
    const std::vector<Id> users(users_.begin(), users_.end());
    for (const Id& user : users) {
      if (model.find_user(user.view())) continue;
      invocation.notice("the model does not know the user \"" + user.str() +
                        "\", who gets the most popular items");
    }
    Context& context = invocation.context();
    const auto lists = users.empty() ? ml::recommend(context, model, count_)
                                     : ml::recommend(context, model, users, count_);
    invocation.write(lists.map_partitions(
        fn<format_rows>, invocation.table({"user", "rank", "item", "score", "basis"})));
  }

 private:
  std::string folder_;
  std::vector<std::string> users_;
  std::uint32_t count_ = 10;
};

}  // namespace

std::unique_ptr<Command> recommend_command() { return std::make_unique<Recommend>(); }

}  // namespace hibana::cli
