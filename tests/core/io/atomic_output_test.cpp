#include "hibana/io/atomic_output.hpp"

#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using testing::input_error_of;

class AtomicOutput : public ::testing::Test {
 protected:
  [[nodiscard]] auto entries() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  testing::ScratchFolder folder;
};

TEST_F(AtomicOutput, AFileChangesOnlyAtCommitAndKeepsItsPermissions) {
  fs::permissions(folder.write("out", "old"), fs::perms::owner_all);
  AtomicFile file(folder.path("out"));
  file.write("new");
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_EQ(fs::status(folder.path("out")).permissions(), fs::perms::owner_all);
}

TEST_F(AtomicOutput, AbandonedOutputLeavesNothing) {
  AtomicFile(folder.path("file")).write("half");
  OutputFile(AtomicFolder(folder.path("folder")).staging() + "/part").write("half");
  EXPECT_EQ(entries(), 0);
}

TEST_F(AtomicOutput, ALinkIsWrittenThrough) {
  fs::create_symlink(folder.write("target", "old"), folder.path("link"));
  AtomicFile file(folder.path("link"));
  file.write("new");
  file.commit();
  EXPECT_EQ(folder.read("target"), "new");
}

TEST_F(AtomicOutput, AnExistingFolderIsRefusedUnlessItMayBeReplaced) {
  folder.write("model/old", "old");
  EXPECT_THAT(input_error_of([&] { AtomicFolder refused(folder.path("model")); }),
              HasSubstr("already exists"));
  {
    AtomicFolder model(folder.path("model/"), IfExists::replace);
    OutputFile(model.staging() + "/new").write("new");
    EXPECT_EQ(folder.read("model/old"), "old");
    model.commit();
  }
  EXPECT_EQ(folder.read("model/new"), "new");
  EXPECT_FALSE(fs::exists(folder.path("model/old")));
  EXPECT_EQ(entries(), 1);
}

TEST_F(AtomicOutput, ATargetThatCannotBeMadeIsNamed) {
  EXPECT_THAT(input_error_of([&] { AtomicFile file(folder.path("absent/out.csv")); }),
              HasSubstr("absent/out.csv: cannot write"));
}

TEST_F(AtomicOutput, AFullDiskIsAJobError) {
  EXPECT_THROW(OutputFile("/dev/full").write("x"), JobError);
}

}  // namespace
}  // namespace hibana
