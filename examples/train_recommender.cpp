// Holds out a fifth of some ratings, trains on the rest, judges the model and lists one user's
// best items. The ratings are made up: users like the items of their own club, and few others.
//
//     train_recommender MODEL_FOLDER [--master URL]
#include <fmt/core.h>

#include <hibana/hibana.hpp>
#include <hibana/ml/ml.hpp>
#include <vector>

namespace {

namespace ml = hibana::ml;

std::vector<ml::Rating> ratings_of(std::int64_t user) {
  constexpr int items = 300;
  constexpr int clubs = 6;
  std::vector<ml::Rating> ratings;
  for (int item = 0; item < items; ++item) {
    const bool own_club = item % clubs == user % clubs;
    const auto luck = hibana::Hash{}(std::pair{user, item}) % 100;
    if (luck < (own_club ? 50U : 4U)) {
      ratings.push_back({user, item, (own_club ? 4.0F : 1.0F) + static_cast<float>(luck % 2)});
    }
  }
  return ratings;
}

}  // namespace

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto& arguments = context.arguments();
    if (arguments.size() != 1) throw hibana::InputError("usage: train_recommender MODEL_FOLDER");

    const auto all = context.range(2000).flat_map(hibana::fn<ratings_of>).cache();
    const auto [training, test] = ml::split_at_random(all, 0.2);
    const ml::Model model = ml::train(ml::Ratings::from(training), arguments[0], {.rank = 16});

    const ml::Evaluation result = ml::evaluate(model, test);
    fmt::print("RMSE {:.2f}, against {:.2f} for biases alone\n", result.errors->rmse.value,
               result.errors->rmse.baseline);
    fmt::print("NDCG@10 {:.2f}, against {:.2f} for the most popular\n", result.ranking->ndcg.value,
               result.ranking->ndcg.baseline);
    for (const ml::Recommendation& choice : model.recommend(7, 3)) {
      fmt::print("user 7 may like item {}\n", choice.item.str());
    }
  });
}
