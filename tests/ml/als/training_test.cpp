#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#include <filesystem>

#include "als/equations.hpp"
#include "als/exact_row.hpp"
#include "hibana/ml/ml.hpp"
#include "ml/random_ratings.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

using ::testing::HasSubstr;
using testing::input_error_of;
using testing::random_ratings;
using testing::ScratchFolder;

/// The manifest holds a checksum of every other file.
std::string manifest_on(Context& context, const TrainOptions& options = {.iterations = 5}) {
  const ScratchFolder folder;
  auto rows = random_ratings(700, 300, 1);
  rows.append_range(random_ratings(50, 300, 2));
  rows.push_back({"stranger", "oddity", 3});
  (void)train(Ratings::from(context.parallelize(rows)), folder.path("m"), options);
  return folder.read("m/model.json");
}

TEST(Training, GivesTheSameBytesForAnyThreadsPartitionsAndExecutors) {
  Context alone({.master = "local[1]"});
  const std::string expected = manifest_on(alone);
  for (const Settings& settings :
       {Settings{.master = "local[3]"}, Settings{.master = "local[2]", .partitions = 5},
        Settings{.master = "local[2]", .partitions = 23},
        Settings{.master = "local-cluster[2,2,1024]", .partitions = 3},
        Settings{.master = "local-cluster[3,1,1024]"}}) {
    Context context(settings);
    EXPECT_EQ(manifest_on(context), expected) << settings.master << ' ' << settings.partitions;
  }
}

TEST(Training, GivesTheSameBytesAfterAnExecutorIsKilled) {
  const TrainOptions options{.only = Method::explicit_als, .iterations = 300};
  Context alone({.master = "local[1]"});
  int process = 0;
  int losses = 0;
  int checkpoints = 0;
  Context context(
      {.master = "local-cluster[2,1,1024]", .checkpoint_interval = 0}, [&](const Event& heard) {
        if (const auto* joined = std::get_if<event::ExecutorJoined>(&heard.body)) {
          process = joined->process;
        }
        losses += std::holds_alternative<event::ExecutorLost>(heard.body);
        const bool saved = std::holds_alternative<event::CheckpointCommitted>(heard.body);
        if (saved && ++checkpoints == 1 && process > 0) kill(process, SIGKILL);
      });
  EXPECT_EQ(manifest_on(context, options), manifest_on(alone, options));
  EXPECT_EQ(losses, 1);
}

using Trainings = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Trainings, testing::every_master());

TEST_P(Trainings, PredictPlantedRatingsAlmostToTheirNoise) {
  constexpr double noise = 0.5;
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<std::array<double, 3>> tastes(900);
  for (auto& taste : tastes) taste = {normal(random), normal(random), normal(random)};
  std::vector<Rating> training;
  std::vector<Rating> test;
  for (int user = 0; user < 600; ++user) {
    for (int item = 600; item < 900; ++item) {
      const auto &x = tastes[user], &y = tastes[item];
      const double value =
          10 + (x[0] * y[0]) + (x[1] * y[1]) + x[2] + y[2] + (noise * normal(random));
      (random() % 4 == 0 ? training : test).push_back({user, item, static_cast<float>(value)});
    }
  }
  const ScratchFolder folder;
  const Model model = train(Ratings::from(context.parallelize(training)), folder.path("m"));
  const RatingErrors errors = *evaluate(model, context.parallelize(test)).errors;
  // The error of the true factors is the noise; without them, it is sqrt(2 + noise^2).
  EXPECT_NEAR(errors.rmse.value, noise, 0.04);
  EXPECT_NEAR(errors.rmse.baseline, 1.5, 0.1);
}

TEST_P(Trainings, RecordWhatGivesAUserTheirOwnFactorsAgain) {
  auto rows = random_ratings(300, 200, 1);
  for (Rating& row : rows) row.value *= 10;
  const ScratchFolder folder;
  const Model model = train(Ratings::from(context.parallelize(rows)), folder.path("m"),
                            {.only = Method::explicit_als, .rank = 2, .iterations = 100});
  const Factors factors = *model.factors(Method::explicit_als);
  std::erase_if(rows, [](const Rating& row) { return row.user != Id(5); });
  const auto penalties = detail::user_penalties(factors.fit, model.summary(), rows.size());
  std::vector<double> a(9);
  std::vector<double> b(3);
  for (int k = 0; k < 3; ++k) a[4 * k] = penalties[k];
  for (const Rating& row : rows) {
    const auto y = [&](int k) { return factors.items[row.item.view().number(), k]; };
    for (int k = 0; k < 9; ++k) a[k] += y(k / 3) * y(k % 3);
    for (int k = 0; k < 3; ++k) b[k] += y(k) * (row.value - factors.offset - y(3));
  }
  const auto x = detail::solve_exactly(a, b);
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(x[k], (factors.users[5, k]), 0.02);
}

TEST_P(Trainings, StayFiniteOnDegenerateRatings) {
  const std::vector<std::vector<Rating>> tables{
      {{"u", "i", 3}},
      {{"u", "i", 0}, {"v", "j", 0}},
      {{"u", "i", -1}, {"v", "j", -2}},
      {{"u", "i", 9e29F}, {"v", "i", -9e29F}, {"v", "j", 1}},
      {{"u", "i", 1e-44F}, {"v", "j", 3e-44F}}};
  for (const auto& rows : tables) {
    for (const Values values : {Values::ratings, Values::counts}) {
      const Ratings ratings = Ratings::from(context.parallelize(rows), {.values = values});
      for (const TrainOptions& options :
           {TrainOptions{.iterations = 60}, TrainOptions{.lambda = 1e-6},
            TrainOptions{.lambda = 1e9}, TrainOptions{.nonnegative = true},
            TrainOptions{.lambda = 1e-6, .nonnegative = true}}) {
        const ScratchFolder folder;
        const Model model = train(ratings, folder.path("m"), options);
        EXPECT_TRUE(std::isfinite(model.predict("u", "i").value));
        EXPECT_EQ(model.recommend("u", 5).size(), model.summary().items - 1);
      }
    }
  }
}

TEST_P(Trainings, RefuseADatasetThatIsEmptyOrNotFinite) {
  const auto error_of = [&](std::vector<Rating> rows) {
    return input_error_of([&] { (void)Ratings::from(context.parallelize(rows)); });
  };
  EXPECT_THAT(error_of({}), HasSubstr("empty"));
  EXPECT_THAT(error_of({{"ann", "tea", 1}, {"bo", "tea", NAN}}), HasSubstr("nan of user \"bo\""));
}

TEST(Training, ThatCannotFitInMemoryIsRefusedAndLeavesNothing) {
  Context context({.master = "local[2]", .executor_memory = 4 << 20});
  const ScratchFolder folder;
  const Ratings ratings = Ratings::from(context.parallelize(random_ratings(2000, 20, 1)));
  EXPECT_THROW(train(ratings, folder.path("m"), {.rank = 1024}), JobError);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace hibana::ml
