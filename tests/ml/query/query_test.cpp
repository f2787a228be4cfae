#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <thread>

#include "hibana/ml/ml.hpp"
#include "ml/random_ratings.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

class Queries : public testing::OnEveryMaster {
 protected:
  static constexpr int users = 600;
  static constexpr int items = 45;

  Model trained(Method method) {
    return train(Ratings::from(context.parallelize(rows)), folder.path("m"), {.only = method});
  }

  std::vector<Rating> rows = testing::random_ratings(users, items, 3);
  testing::ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Queries, testing::every_master());

TEST_P(Queries, ListEveryUsersBestUnseenItemsInOrder) {
  const Model model = trained(Method::implicit_als);
  std::set<std::pair<Id, Id>> seen;
  for (const Rating& row : rows) seen.emplace(row.user, row.item);

  const auto lists = recommend(context, model, 4).collect();
  ASSERT_EQ(lists.size(), users * 4);
  for (int user = 0; user < users; ++user) {
    std::vector<float> scores;
    for (int item = 0; item < items; ++item) {
      if (!seen.contains({user, item})) scores.push_back(model.predict(user, item).value);
    }
    std::ranges::sort(scores, std::greater{});
    for (int place = 0; place < 4; ++place) {
      const Recommendation& found = lists[(user * 4) + place];
      ASSERT_EQ(found.user, Id(user));
      ASSERT_EQ(found.rank, place + 1);
      ASSERT_FALSE(seen.contains({found.user, found.item}));
      ASSERT_NEAR(found.score, scores[place], 1e-5);
      ASSERT_NEAR(found.score, model.predict(user, found.item).value, 1e-5);
    }
  }
}

TEST_P(Queries, ForChosenUsersKeepTheirOrderAndLabelStrangers) {
  const Model model = trained(Method::explicit_als);
  const auto lists = recommend(context, model, {599, "stranger", 2}, 1).collect();
  ASSERT_EQ(lists.size(), 3);
  EXPECT_EQ(lists[0].item, model.recommend(599, 1)[0].item);
  EXPECT_EQ(lists[0].basis, Basis::model);
  EXPECT_EQ(lists[1].basis, Basis::fallback);
  EXPECT_EQ(lists[2].score, model.recommend(2, 1)[0].score);
}

TEST_P(Queries, FallBackOnTheBiasOfTheKnownSide) {
  const Model model = trained(Method::explicit_als);
  const Factors factors = *model.factors(Method::explicit_als);
  const int rank = factors.fit.rank;
  EXPECT_FLOAT_EQ(model.predict(5, "new").value, (factors.offset + factors.users[5, rank]));
  EXPECT_FLOAT_EQ(model.predict("new", 5).value, (factors.offset + factors.items[5, rank + 1]));
  EXPECT_FLOAT_EQ(model.predict("new", "new").value, model.summary().mean);
}

TEST_P(Queries, FromManyThreadsOneAtATimeEqualTheBatchesBitForBit) {
  const Model model = trained(Method::implicit_als);
  const ItemFilter filter{.deny = {3, 4, "unknown"}};
  const auto lists = recommend(context, model, 2, filter).collect();
  const auto alike = similar(context, model, 2, filter).collect();
  const auto fans = audience(context, model, 2).collect();
  ASSERT_EQ(lists.size() + alike.size() + fans.size(), 2 * (users + items + items));

  const Model fresh = Model::open(folder.path("m"));
  const auto expect_same = [](const Match& one, const Match& other) {
    EXPECT_EQ(std::pair(one.found.str(), one.score), std::pair(other.found.str(), other.score));
  };
  const auto ask = [&] {
    for (int user = 0; user < users; ++user) {
      const Recommendation found = fresh.recommend(user, 2, filter).at(1);
      EXPECT_EQ(found.item, lists[(2 * user) + 1].item);
      EXPECT_EQ(found.score, lists[(2 * user) + 1].score);
    }
    for (int item = 0; item < items; ++item) {
      expect_same(fresh.similar(item, 2, filter).at(1), alike[(2 * item) + 1]);
      expect_same(fresh.audience(item, 2).at(1), fans[(2 * item) + 1]);
    }
  };
  const std::array threads{std::jthread(ask), std::jthread(ask), std::jthread(ask)};
}

TEST_P(Queries, ForAHistoryPredictAsTheyRankAndRefuseAValueThatIsNoNumber) {
  const Model model = trained(Method::explicit_als);
  const History history{"new", {{0, 4}, {1, 2}, {2, 4}, {3, 2}}};
  const Recommendation best = model.recommend(history, 1).at(0);
  EXPECT_NEAR(model.predict(history, best.item).value, best.score, 1e-5);
  EXPECT_GT(model.predict(history, 4).value, model.predict(history, 5).value + 0.5);
  EXPECT_EQ(model.predict(History{"new", {{"unknown", 4}}}, 4).basis, Basis::fallback);
  EXPECT_THROW((void)model.recommend(History{"new", {{0, NAN}}}, 1), InputError);
}

}  // namespace
}  // namespace hibana::ml
