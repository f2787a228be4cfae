// Validation, warm starts, resuming and tuning.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "hibana/loop.hpp"
#include "hibana/ml/ml.hpp"
#include "hibana/ml/tune.hpp"
#include "ml/random_ratings.hpp"
#include "ratings/hold_out.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using testing::random_ratings;
using testing::ScratchFolder;

/// Keeps a context's notices and steps, and calls `on_step` for each.
struct Log {
  explicit Log(Context& context)
      : token(context.subscribe([this](const Event& heard) {
          if (const auto* note = std::get_if<event::Notice>(&heard.body)) {
            notices.push_back(note->text);
          }
          if (const auto* step = std::get_if<event::LoopStep>(&heard.body)) {
            steps[step->loop].push_back(*step);
            on_step(*step);
          }
        })) {}

  std::vector<std::string> notices;
  std::map<std::string, std::vector<event::LoopStep>> steps;
  std::function<void(const event::LoopStep&)> on_step = [](const auto&) {};
  std::shared_ptr<void> token;
};

Ratings ratings_on(Context& context, int users = 300, int items = 150) {
  return Ratings::from(context.parallelize(random_ratings(users, items, 1)));
}

std::vector<std::string> manifests_on(Context& context) {
  const ScratchFolder folder;
  const Ratings ratings = ratings_on(context);
  (void)train(ratings_on(context, 200, 170), folder.path("old"), {.rank = 6, .iterations = 2});
  (void)train(ratings, folder.path("warm"), {.iterations = 2, .warm_start = folder.path("old")});
  (void)train(ratings, folder.path("positive"), {.rank = 9, .iterations = 3, .nonnegative = true});
  (void)train(ratings, folder.path("checked"), {.rank = 4, .iterations = 9, .validation = 0.2});
  const Tuning tuning = tune(ratings, folder.path("tuned"),
                             {.train = {.iterations = 2, .alpha = 2}, .ranks = {2, 4}});
  std::vector<std::string> found;
  for (const std::string name : {"warm", "positive", "checked", "tuned"}) {
    found.push_back(folder.read(name + "/model.json"));
  }
  for (const Trial& trial : tuning.trials) found.push_back(fmt::format("{}", trial.score));
  return found;
}

TEST(TrainingOptions, GiveTheSameBytesForAnyThreadsPartitionsAndExecutors) {
  Context alone({.master = "local[1]"});
  const auto expected = manifests_on(alone);
  for (const Settings& settings :
       {Settings{.master = "local[2]"}, Settings{.master = "local[2]", .partitions = 7},
        Settings{.master = "local-cluster[2,1,1024]", .partitions = 3}}) {
    Context context(settings);
    EXPECT_EQ(manifests_on(context), expected) << settings.master << ' ' << settings.partitions;
  }
}

Rounds<std::vector<Rating>> list_held_out(Peer& peer, const Input<detail::RatingBlocks>& input) {
  const auto blocks = input.single();
  const auto split = co_await detail::hold_out(peer, *blocks, 0.25, 0);
  std::vector<Rating> rows;
  for (std::size_t user = 0; user < split.held_out.rows(); ++user) {
    for (auto i = split.held_out.starts[user]; i < split.held_out.starts[user + 1]; ++i) {
      rows.push_back({blocks->users.names[user], blocks->items.names[split.held_out.columns[i]],
                      split.held_out.values[i]});
    }
  }
  co_return rows;
}

TEST(Validation, ScoresAreThoseOfEvaluatingAModelThatNeverSawTheHeldOutRows) {
  Context context({.master = "local[2]"});
  const ScratchFolder folder;
  auto rows = random_ratings(300, 150, 1);
  const Ratings all = Ratings::from(context.parallelize(rows));
  const auto held = resident_loop(context, 1, fn<list_held_out>, all.blocks()).collect().front();
  EXPECT_NEAR(held.size(), rows.size() / 4.0, 0.015 * rows.size());
  std::set<std::pair<Id, Id>> pairs;
  for (const Rating& row : held) pairs.emplace(row.user, row.item);
  std::erase_if(rows, [&](const Rating& row) { return pairs.contains({row.user, row.item}); });

  TrainOptions options{.rank = 4, .iterations = 3, .lambda = 5, .alpha = 2};
  const Model blind = train(Ratings::from(context.parallelize(rows)), folder.path("a"), options);
  const Evaluation expected = evaluate(blind, context.parallelize(held));
  Log log(context);
  options.validation = 0.25;
  (void)train(all, folder.path("b"), options);
  EXPECT_NEAR(log.steps["implicit ALS trial"].at(2).values[2].second, expected.ranking->ndcg.value,
              1e-6);
  EXPECT_NEAR(log.steps["explicit ALS trial"].at(2).values[2].second, expected.errors->rmse.value,
              1e-5);
}

TEST(Validation, StopsAnOverfitEarlyAndThenFitsAllTheRatings) {
  Context context({.master = "local[2]"});
  const ScratchFolder folder;
  const Ratings ratings = ratings_on(context);
  TrainOptions options{.only = Method::explicit_als, .iterations = 1000, .lambda = 0.01};
  options.validation = 0.2;
  Log log(context);
  const Fit fit = train(ratings, folder.path("a"), options).factors(Method::explicit_als)->fit;
  EXPECT_LT(fit.iterations, 30);
  EXPECT_EQ(std::ssize(log.steps["explicit ALS trial"]), fit.iterations + 5);

  options.validation.reset();
  options.iterations = fit.iterations;
  (void)train(ratings, folder.path("b"), options);
  EXPECT_EQ(folder.read("a/model.json"), folder.read("b/model.json"));
}

TEST(WarmStart, MatchesRowsByIdWhenUsersAndItemsComeAndGo) {
  Context context({.master = "local[2]"});
  const ScratchFolder folder;
  const auto without = [&](int user_rest, int item_rest) {
    auto rows = random_ratings(400, 200, 1);
    std::erase_if(rows, [&](const Rating& row) {
      return row.user.view().number() % 21 == user_rest ||
             row.item.view().number() % 21 == item_rest;
    });
    return Ratings::from(context.parallelize(rows));
  };
  (void)train(without(0, 1), folder.path("old"), {.rank = 4});
  const Ratings today = without(7, 9);
  const Model cold = train(today, folder.path("cold"), {.rank = 4});
  const Model warm = train(today, folder.path("warm"), {.warm_start = folder.path("old")});
  for (const Method method : {Method::implicit_als, Method::explicit_als}) {
    const Fit slow = cold.factors(method)->fit;
    const Fit quick = warm.factors(method)->fit;
    EXPECT_EQ(quick.rank, 4);
    EXPECT_EQ(quick.iterations, slow.iterations / 3);
    EXPECT_LT(quick.losses.front(), slow.losses[1]);
    EXPECT_NEAR(quick.losses.back() / slow.losses.back(), 1, 0.02);
  }
}

TEST(Cancelling, IsHeardBetweenTheLoopsOfATraining) {
  Context context({.master = "local[2]"});
  const Ratings ratings = ratings_on(context, 20, 10);
  int jobs = 0;
  int last_job = 0;
  const auto token = context.subscribe([&](const Event& heard) {
    if (!std::holds_alternative<event::JobEnded>(heard.body)) return;
    if (++jobs == last_job) context.cancel_all_jobs();
  });
  const TrainOptions options{.rank = 2, .iterations = 2, .validation = 0.3};
  (void)train(ratings, ScratchFolder().path("m"), options);
  const int in_all = jobs;
  for (last_job = 1; last_job < in_all; ++last_job) {
    const ScratchFolder folder;
    jobs = 0;
    EXPECT_THROW(train(ratings, folder.path("m"), options), Cancelled) << last_job;
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

class Resuming : public ::testing::Test {
 protected:
  /// Leaves progress in both fits.
  Resuming() {
    Context context({.master = "local[2]", .partitions = 3, .checkpoint_interval = 0});
    Log log(context);
    log.on_step = [&](const event::LoopStep& step) {
      if (step.loop == "explicit ALS" && step.step == 3) context.cancel_all_jobs();
    };
    EXPECT_THROW(train(ratings_on(context), folder.path("m"), options), Cancelled);
    options.resume = true;
  }

  /// Checks that the model is that of a training that was never stopped.
  std::vector<std::string> notices_of_resuming(const std::vector<Rating>& rows) {
    Context context({.master = "local-cluster[2,1,1024]"});
    const Ratings ratings = Ratings::from(context.parallelize(rows));
    Log log(context);
    (void)train(ratings, folder.path("m"), options);
    EXPECT_FALSE(std::filesystem::exists(folder.path(".m.hibana-progress")));
    options.resume = false;
    Context calm({.master = "local[1]"});
    (void)train(Ratings::from(calm.parallelize(rows)), folder.path("calm"), options);
    EXPECT_EQ(folder.read("m/model.json"), folder.read("calm/model.json"));
    return log.notices;
  }

  ScratchFolder folder;
  TrainOptions options{.rank = 4, .iterations = 8};
  std::vector<Rating> rows = random_ratings(300, 150, 1);
};

TEST_F(Resuming, GoesOnWithOtherExecutorsAndTheRowsInAnotherOrder) {
  std::ranges::reverse(rows);
  const auto notices = notices_of_resuming(rows);
  EXPECT_THAT(notices, Contains(HasSubstr("implicit ALS: resuming after iteration")));
  EXPECT_THAT(notices, Contains(HasSubstr("explicit ALS: resuming after iteration")));
}

TEST_F(Resuming, StartsAfreshIfOneRatingDiffers) {
  rows[0].value = rows[0].value == 3 ? 4 : 3;
  EXPECT_THAT(notices_of_resuming(rows), Contains(HasSubstr("other ratings or settings")).Times(2));
}

TEST_F(Resuming, StartsAfreshIfASettingDiffers) {
  options.seed = 1;
  EXPECT_THAT(notices_of_resuming(rows), Contains(HasSubstr("other ratings or settings")).Times(2));
}

TEST_F(Resuming, NamesADamagedFileAndStartsAfresh) {
  std::filesystem::resize_file(folder.path(".m.hibana-progress/implicit-ALS"), 5000);
  std::fstream(folder.path(".m.hibana-progress/explicit-ALS")).seekp(9000).write("junk", 4);
  EXPECT_THAT(notices_of_resuming(rows), Contains(HasSubstr("-ALS is damaged")).Times(2));
}

}  // namespace
}  // namespace hibana::ml
