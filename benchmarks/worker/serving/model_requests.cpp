// open FOLDER; each-top-10 USERS
#include <memory>
#include <optional>

#include "hibana/ml/model.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

class Service {
 public:
  /// `first` is the time from then to the first list, which reads all the items' factors.
  Reply open(const Words& words) {
    model_.reset();
    const Stopwatch timer;
    const ml::Model& model = model_.emplace(ml::Model::open(words.at(0)));
    const double opened = timer.seconds();
    const auto list = model.recommend(Id(model.user(0)), 10);
    return {{"seconds", opened},
            {"first", timer.seconds() - opened},
            {"listed", static_cast<double>(list.size())}};
  }

  /// A call for each user, on this thread. `seconds` is the mean.
  Reply each_top_ten(const Words& words) {
    const ml::Model& model = model_.value();
    std::vector<Id> users(std::stoul(words.at(0)));
    for (std::uint32_t row = 0; row < users.size(); ++row) users[row] = model.user(row);
    double total = 0;
    const Stopwatch timer;
    for (const Id& user : users) {
      for (const ml::Recommendation& entry : model.recommend(user, 10)) total += entry.score;
    }
    return {{"seconds", timer.seconds() / static_cast<double>(users.size())},
            {"total_score", total}};
  }

 private:
  std::optional<ml::Model> model_;
};

}  // namespace

Requests requests(Context& /*ctx*/) {
  const auto service = std::make_shared<Service>();
  return {{"open", std::bind_front(&Service::open, service)},
          {"each-top-10", std::bind_front(&Service::each_top_ten, service)}};
}

}  // namespace hibana::benchmark
