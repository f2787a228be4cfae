#include <gmock/gmock.h>

#include <filesystem>

#include "hibana/ml/ml.hpp"
#include "ml/random_ratings.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

class StoredModels : public ::testing::Test {
 protected:
  StoredModels() { fs::copy(HIBANA_SOURCE_DIR "/tests/ml/model/version-1", folder.path("m")); }

  std::string error_of_opening() {
    return testing::input_error_of([&] { (void)Model::open(folder.path("m")); });
  }

  testing::ScratchFolder folder;
};

TEST_F(StoredModels, OfVersionOneOpenWithNoContextAndGiveTheirOldAnswers) {
  const Model model = Model::open(folder.path("m"));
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

TEST_F(StoredModels, WithAnyFileChangedCutOrMissingAreRefusedByItsName) {
  const std::vector<fs::path> files(fs::directory_iterator(folder.path("m")), {});
  ASSERT_EQ(files.size(), 14);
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

TEST_F(StoredModels, OfALaterVersionAskForAnUpgrade) {
  std::string manifest = folder.read("m/model.json");
  manifest.replace(manifest.find("\"version\": 1"), 12, "\"version\": 2");
  folder.write("m/model.json", manifest);
  EXPECT_THAT(error_of_opening(), AllOf(HasSubstr("version 2"), HasSubstr("upgrade")));
}

TEST_F(StoredModels, ThatAreOpenOutliveTheirReplacementButDoNotTravel) {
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

}  // namespace
}  // namespace hibana::ml
