#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <thread>

#include "hibana/io/atomic_output.hpp"
#include "hibana/ml/ml.hpp"
#include "ml/random_ratings.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

std::string sample(int version) {
  return HIBANA_SOURCE_DIR "/tests/ml/model/version-" + std::to_string(version);
}

class StoredModels : public ::testing::TestWithParam<int> {
 protected:
  StoredModels() { fs::copy(sample(GetParam()), folder.path("m")); }

  std::string error_of_opening() {
    return testing::input_error_of([&] { (void)Model::open(folder.path("m")); });
  }

  testing::ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, StoredModels, ::testing::Values(1, 2));

TEST(Models, OfVersionOneOpenWithNoContextAndGiveTheirOldAnswers) {
  const Model model = Model::open(sample(1));
  EXPECT_EQ(model.summary().ratings, 7);
  EXPECT_EQ(model.factors(Method::implicit_als)->fit.rank, 2);
  EXPECT_EQ(model.user(0).str(), "7");
  EXPECT_EQ(model.user(1).str(), "007");
  EXPECT_NEAR(model.predict("ann", "tea").value, 4.4345307, 1e-5);
  const auto list = model.recommend("ann", 5);
  ASSERT_EQ(list.size(), 1);
  EXPECT_EQ(list[0].item.str(), "cocoa");
  EXPECT_NEAR(list[0].score, 0.10359583, 1e-5);
}

TEST(Models, OfVersionOneSayWhatNeedsTrainingAgain) {
  const Model model = Model::open(sample(1));
  EXPECT_THAT(testing::input_error_of([&] { (void)model.explain("ann", "cocoa"); }),
              AllOf(HasSubstr("version 1"), HasSubstr("train it again")));
  const History history{"new", {{"tea", 5}}};
  EXPECT_EQ(model.recommend(history, 5).size(), 2);
  EXPECT_EQ(model.explain(history, "cocoa").reasons.at(0).item, Id("tea"));
  EXPECT_EQ(model.similar("tea", 5).size(), 2);
  EXPECT_EQ(model.audience("cocoa", 1).size(), 1);
}

TEST(Models, OfVersionTwoGiveTheirOldAnswers) {
  const Model model = Model::open(sample(2));
  EXPECT_EQ(model.summary().ratings, 7);
  EXPECT_NEAR(model.predict("ann", "tea").value, 3.504676, 1e-5);
  const Explanation found = model.explain("ann", "cocoa");
  EXPECT_NEAR(found.score, 0.28406128, 1e-5);
  ASSERT_EQ(found.reasons.size(), 2);
  EXPECT_EQ(found.reasons[0].value + found.reasons[1].value, 5 + 4);
}

TEST_P(StoredModels, WithAnyFileChangedCutOrMissingAreRefusedByItsName) {
  const std::vector<fs::path> files(fs::directory_iterator(folder.path("m")), {});
  ASSERT_EQ(files.size(), GetParam() == 1 ? 14 : 16);
  for (const fs::path& path : files) {
    const std::string name = "m/" + path.filename().string();
    const std::string whole = folder.read(name);
    for (const std::size_t place : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
      std::string changed = whole;
      changed[place] ^= 1;
      folder.write(name, changed);
      EXPECT_THAT(error_of_opening(), AllOf(HasSubstr(name), HasSubstr("damaged")));
      folder.write(name, whole.substr(0, place));
      EXPECT_THAT(error_of_opening(), AllOf(HasSubstr(name), HasSubstr("damaged")));
    }
    fs::remove(path);
    EXPECT_THAT(error_of_opening(), HasSubstr(path.filename().string()));
    folder.write(name, whole);
  }
  EXPECT_EQ(error_of_opening(), "no error");
}

TEST_P(StoredModels, OfALaterVersionAskForAnUpgrade) {
  std::string manifest = folder.read("m/model.json");
  manifest.replace(manifest.find("\"version\": "), 12, "\"version\": 3");
  folder.write("m/model.json", manifest);
  EXPECT_THAT(error_of_opening(), AllOf(HasSubstr("version 3"), HasSubstr("upgrade")));
}

TEST_P(StoredModels, ThatAreOpenOutliveTheirReplacementButDoNotTravel) {
  const Model old = Model::open(folder.path("m"));
  const float before = old.predict("ann", "tea").value;
  Context context({.master = "local-cluster[1,1,1024]"});
  const Model next = train(Ratings::from(context.parallelize(testing::random_ratings(9, 9, 1))),
                           folder.path("m"), {.overwrite = true});
  EXPECT_EQ(next.summary().users, 9);
  EXPECT_EQ(old.predict("ann", "tea").value, before);
  EXPECT_THAT([&] { (void)recommend(context, old, 1).collect(); },
              ::testing::ThrowsMessage<JobError>(HasSubstr("replaced")));
}

TEST_P(StoredModels, OpenAtAnyMomentOfAReplacement) {
  std::atomic<bool> done = false;
  const std::jthread replacer([&] {
    for (int turn = 0; turn < 10; ++turn) {
      AtomicFolder next(folder.path("m"), IfExists::replace);
      fs::copy(sample(1 + (turn % 2)), next.staging());
      next.commit();
    }
    done = true;
  });
  while (!done) ASSERT_EQ(error_of_opening(), "no error");
}

TEST(Models, DamagedPastTheirFirstBlocksOpenAndThenAnswerRightlyOrNameTheFile) {
  constexpr int users = 3000;
  const testing::ScratchFolder folder;
  Context context({.master = "local[2]"});
  const auto ratings = Ratings::from(context.parallelize(testing::random_ratings(users, 40, 1)));
  (void)train(ratings, folder.path("m"),
              {.only = Method::implicit_als, .rank = 8, .iterations = 1});
  const auto answer = [](const Model& model, int user) {
    const Recommendation best = model.recommend(user, 1).at(0);
    const Reason reason = model.explain(user, best.item).reasons.at(0);
    return std::tuple(best.item.str(), best.score, reason.item.str(), reason.contribution);
  };
  const Model sound = Model::open(folder.path("m"));

  for (const std::string name : {"m/implicit.users", "m/seen.items", "m/seen.values"}) {
    const std::string whole = folder.read(name);
    std::string changed = whole;
    changed[whole.size() - 1] ^= 1;
    folder.write(name, changed);
    const Model damaged = Model::open(folder.path("m"));
    EXPECT_EQ(answer(damaged, 0), answer(sound, 0));
    EXPECT_THAT(testing::input_error_of([&] { answer(damaged, users - 1); }), HasSubstr(name));
    EXPECT_THAT(testing::input_error_of([&] { damaged.verify(); }), HasSubstr(name));
    EXPECT_THAT(testing::input_error_of([&] { (void)recommend(context, damaged, 1); }),
                HasSubstr(name));
    folder.write(name, whole);
  }
}

}  // namespace
}  // namespace hibana::ml
