#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "fixture.hpp"

namespace hibana::testing {
namespace {

using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// True for one caller only, in whichever process.
bool is_first_to_make(const std::string& path) {
  const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600);
  return file >= 0 && close(file) == 0;
}

bool appears(const std::string& path) {
  for (int tries = 0; tries < 2000 && !std::filesystem::exists(path); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return std::filesystem::exists(path);
}

/// A disk that is full at 100,000 bytes a file, for this process and those that it starts.
class SmallDisk {
 public:
  SmallDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{100'000, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~SmallDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

using Commits = WithFiles;
INSTANTIATE_TEST_SUITE_P(, Commits, every_master());

TEST_P(Commits, AFolderHasAPartForEachPartitionAndNothingLiesBesideIt) {
  context.range(2, 3).save_as_csv_file(folder.path("out"), {"n"});
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
  EXPECT_THAT(names_in(folder.path("out")),
              ElementsAre("_SUCCESS", "part-00000", "part-00001", "part-00002"));
  EXPECT_EQ(folder.read("out/part-00000") + folder.read("out/part-00002"), "n\nn\n1\n");
}

TEST_P(Commits, AnExistingFolderIsRefusedBeforeAnyWork) {
  folder.write("out/mine", "kept");
  const auto work = [](std::int64_t, const std::string& mark) { return is_first_to_make(mark); };
  const auto data = context.range(4).map(work, folder.path("worked"));
  EXPECT_THAT(input_error_of([&] { data.save_as_text_file(folder.path("out")); }),
              HasSubstr("out: already exists"));
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
  EXPECT_THAT(names_in(folder.path("out")), ElementsAre("mine"));
}

TEST_P(Commits, TextThatWouldNotReadBackFailsTheJobAndLeavesNothing) {
  const auto data = context.parallelize(std::vector<std::string>{"good", "good", "B\xF6"}, 3);
  EXPECT_THAT([&] { data.save_as_json_lines_file(folder.path("out"), {"name"}); },
              ThrowsMessage<JobError>(HasSubstr(R"(column "name": "B\xF6" is not UTF-8)")));
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
}

TEST_P(Commits, AFullDiskIsAClearErrorAndLeavesNothing) {
  const SmallDisk disk;
  Context limited{Settings{.master = GetParam()}};
  const auto numbers = limited.range(200'000, 3);
  const auto full =
      ThrowsMessage<JobError>(::testing::ContainsRegex("out/part-0000.: cannot write"));
  const std::string out = folder.path("out");
  EXPECT_THAT([&] { numbers.save_as_text_file(out); }, full);
  EXPECT_THAT([&] { numbers.save_as_csv_file(out, {"n"}); }, full);
  EXPECT_THAT([&] { numbers.save_as_json_lines_file(out, {"n"}); }, full);
  EXPECT_THAT([&] { numbers.save_as_binary_file(out); }, full);
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
}

TEST(Attempts, OneThatDiesHalfWayLeavesNothingInOrBesideTheFolder) {
  const ScratchFolder folder;
  Context context{Settings{.master = "local-cluster[2,1,1024]"}};
  const auto die_once = [](std::int64_t n, const std::string& mark) {
    if (n == 40'000 && is_first_to_make(mark)) std::raise(SIGKILL);
    return n;
  };
  context.range(100'000, 2)
      .map(die_once, folder.path("died"))
      .save_as_text_file(folder.path("out"));
  EXPECT_THAT(names_in(folder.path()), ElementsAre("died", "out"));
  EXPECT_THAT(names_in(folder.path("out")), ElementsAre("_SUCCESS", "part-00000", "part-00001"));
  std::string expected;
  for (int n = 0; n < 50'000; ++n) expected += std::to_string(n) + "\n";
  EXPECT_TRUE(folder.read("out/part-00000") == expected);
}

TEST(Attempts, OneThatComesBackAfterTheJobChangesNothing) {
  const ScratchFolder folder, marks;
  Context context{Settings{.master = "local-cluster[2,1,1024]", .speculation = true}};
  // The first attempt of the last part stalls with its file open, until the job is over.
  const auto write = [](detail::Task& task, detail::ByteSink file, const std::string& marks_at) {
    if (task.partition() < 7 || !is_first_to_make(marks_at + "stalled")) return file("taken\n");
    file("stale\n");
    if (appears(marks_at + "over")) file("and more of it\n");
    is_first_to_make(marks_at + "resumed");
  };
  detail::save_parts(context.range(8, 8).node(), "save", folder.path("out"),
                     detail::WritePart::bind(write, marks.path()));
  marks.write("over", "");
  ASSERT_TRUE(appears(marks.path("resumed")));
  EXPECT_EQ(folder.read("out/part-00007"), "taken\n");
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
  EXPECT_EQ(names_in(folder.path("out")).size(), 9);
}

}  // namespace
}  // namespace hibana::testing
