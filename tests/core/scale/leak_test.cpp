#include <gmock/gmock.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "hibana/hibana.hpp"
#include "hibana/loop.hpp"
#include "support/build_kind.hpp"
#include "support/scratch_folder.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;
using Entry = std::pair<std::int64_t, std::int64_t>;

/// What one process holds.
struct Holdings {
  pid_t process = 0;
  std::int64_t heap = 0;
  std::int64_t resident = 0;  ///< This includes what is mapped and not on the heap.
  std::int64_t threads = 0;
  std::int64_t descriptors = 0;
  std::int64_t nameless_disk = 0;  ///< In open files that have been unlinked.
};

std::int64_t entries_in(const std::string& folder) {
  return std::distance(fs::recursive_directory_iterator(folder), {});
}

Holdings holdings_here() {
  Holdings held{.process = getpid()};
  const auto heap = mallinfo2();
  held.heap = static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
  std::int64_t mapped = 0;
  std::ifstream("/proc/self/statm") >> mapped >> held.resident;
  held.resident *= getpagesize();
  held.threads = std::distance(fs::directory_iterator("/proc/self/task"), {});
  for (const auto& descriptor : fs::directory_iterator("/proc/self/fd")) {
    ++held.descriptors;
    struct stat file{};
    if (stat(descriptor.path().c_str(), &file) == 0 && S_ISREG(file.st_mode) &&
        file.st_nlink == 0) {
      held.nameless_disk += file.st_blocks * 512;
    }
  }
  return held;
}

/// Two jobs. The first fills a cache, in memory or on disk, and the second shuffles it.
void work(Context& context, int turn) {
  // Now and then the data is larger than the executors' memory.
  const std::int64_t size = turn % 250 == 0 ? 3'000'000 : 1000;
  const auto offsets = context.broadcast(std::vector<std::int64_t>(100, turn));
  const auto seen = context.accumulator<std::int64_t>(0);
  const auto entry = [](std::int64_t n, const auto& offset, const auto& counter) {
    counter.add(1);
    return Entry{n / 2, (*offset)[n % 100]};
  };
  auto entries = context.range(size, 2).map(entry, offsets, seen);
  using enum StorageLevel::Medium;
  entries.persist({.medium = turn % 2 == 0 ? memory_and_disk : disk});
  ASSERT_EQ(entries.count(), size);
  const auto sums = entries.reduce_by_key(std::plus{});
  ASSERT_EQ(sums.filter([](const Entry& sum, int t) { return sum.second == 2 * t; }, turn).count(),
            size / 2);
  ASSERT_EQ(seen.value(), size);
}

/// Each executor's, and then the driver's. gRPC lets go of large buffers only as small messages use
/// them up, so the heap is the least that is seen over some light work.
std::vector<Holdings> holdings_of(Context& context) {
  const auto measure = [](Peer& /*peer*/) -> Rounds<Holdings> { co_return holdings_here(); };
  std::vector<Holdings> least;
  for (int turn = 1; turn < 100; ++turn) {
    work(context, turn);
    auto all = resident_loop(context, context.executors(), measure).collect();
    all.push_back(holdings_here());
    for (std::size_t i = 0; i < least.size(); ++i)
      all[i].heap = std::min(all[i].heap, least[i].heap);
    least = all;
  }
  return least;
}

/// Has this process and its new executors keep their temporary files in a folder of their own.
class Leaks : public ::testing::TestWithParam<std::string> {
 protected:
  Leaks() { setenv("TMPDIR", temporary.path().c_str(), 1); }
  ~Leaks() override { setenv("TMPDIR", before_.c_str(), 1); }

  testing::ScratchFolder temporary;

 private:
  std::string before_ = fs::temp_directory_path();
};
INSTANTIATE_TEST_SUITE_P(, Leaks, ::testing::Values("local[2]", "local-cluster[2,1,32]"));

TEST_P(Leaks, JobsInARowLeaveNoMemoryFilesThreadsOrDescriptors) {
  HIBANA_MEASURES_MEMORY();
  const int jobs = testing::long_tests() ? 10'000 : 1'000;
  Context context({.master = GetParam(), .executor_memory = 32 << 20});
  constexpr int warm_up = 260;
  for (int turn = 0; turn < warm_up; ++turn) ASSERT_NO_FATAL_FAILURE(work(context, turn));
  const auto before = holdings_of(context);
  const std::int64_t files = entries_in(temporary.path());

  const auto half_of_the_jobs = [&] {
    for (int turn = 0; turn < jobs / 4 && !HasFatalFailure(); ++turn) work(context, turn);
    return holdings_of(context);
  };
  const auto midway = half_of_the_jobs();
  const auto after = half_of_the_jobs();
  EXPECT_EQ(entries_in(temporary.path()), files);
  std::set<pid_t> processes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    SCOPED_TRACE(i + 1 == after.size() ? "the driver" : "an executor");
    ASSERT_EQ(after[i].process, before[i].process);
    processes.insert(after[i].process);
    RecordProperty("heap_growth_" + std::to_string(i), after[i].heap - before[i].heap);
    // A leak grows in both halves, where gRPC may take one more buffer in either. Over 5,000 jobs,
    // the least allocation in each would pass this.
    EXPECT_LT(std::min(midway[i].heap - before[i].heap, after[i].heap - midway[i].heap), 128 << 10);
    EXPECT_LT(after[i].resident - before[i].resident, 32 << 20);
    EXPECT_LE(after[i].threads, before[i].threads + 2);  // gRPC's idle threads come and go.
    EXPECT_LE(after[i].descriptors, before[i].descriptors);
    EXPECT_LE(after[i].nameless_disk, before[i].nameless_disk);
  }
  EXPECT_EQ(processes.size(), GetParam() == "local[2]" ? 1 : 3);
}

}  // namespace
}  // namespace hibana
