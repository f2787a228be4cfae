// Here a run is cut short by an exception. tests/cli/test_resuming.py kills real drivers.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <functional>

#include "hibana/loop.hpp"
#include "hibana/serial/hash.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

struct Digest {
  std::uint64_t value = 0;
  int steps_taken = 0;
};

constexpr int steps = 4;

/// Stirs its input together with the other partitions'. Fails at the end while the file `trap`
/// exists.
Rounds<Digest> stir(Peer& peer, const Input<std::uint64_t>& input,
                    const Broadcast<std::uint64_t>& salt, const std::string& trap) {
  Digest digest{.value = *salt};
  input.for_each([&](std::uint64_t element) { digest.value = mix(digest.value ^ element); });
  int step = 0;
  peer.restore(digest.value, step);
  for (; step < steps; ++digest.steps_taken) {
    digest.value = mix(digest.value + co_await peer.sum(digest.value));
    co_await peer.checkpoint(digest.value, ++step);
  }
  co_await peer.all_gather(true);
  if (fs::exists(trap)) throw JobError("trapped");
  co_return digest;
}

/// Two loops, of which the second reads the first, and all that they depend on.
struct Program {
  int input_partitions = 2;
  std::uint64_t seed = 1;
  bool other_function = false;
  std::uint64_t first_salt = 1;
  std::uint64_t second_salt = 2;
  int partitions = 3;
  bool cut_lineage = false;
  bool reads_clock = false;
};

struct Result {
  std::vector<std::uint64_t> values;
  bool resumed = false;
};

class Resuming : public ::testing::TestWithParam<std::string> {
 protected:
  Resuming() { scratch.write("input", "a\nb\nc\nd\n"); }

  Settings settings() const {
    return {.master = GetParam(), .checkpoint_dir = scratch.path("kept"), .checkpoint_interval = 0};
  }

  Dataset<Digest> loop_of(Context& context, const Program& program = {}) const {
    const auto lines = context.text_file(scratch.path("input"), program.input_partitions);
    const auto hash = [](const std::string& line, std::uint64_t s) { return hash_bytes(line, s); };
    const auto other = [](const std::string& line, std::uint64_t s) {
      return ~hash_bytes(line, s);
    };
    auto input =
        program.other_function ? lines.map(other, program.seed) : lines.map(hash, program.seed);
    const auto stamp = [](std::uint64_t x) -> std::uint64_t {
      return x + fs::file_time_type::clock::now().time_since_epoch().count();
    };
    if (program.reads_clock) input = input.map(stamp);
    if (program.cut_lineage) input.checkpoint();
    const auto first = resident_loop(context, 2, fn<stir>, input,
                                     context.broadcast(program.first_salt), std::string());
    return resident_loop(context, program.partitions, fn<stir>,
                         first.map([](const Digest& digest) { return digest.value; }),
                         context.broadcast(program.second_salt), scratch.path("trap"));
  }

  static Result result_of(const Dataset<Digest>& loop) {
    Result result;
    for (const Digest& digest : loop.collect()) {
      result.values.push_back(digest.value);
      result.resumed = result.resumed || digest.steps_taken < steps;
    }
    return result;
  }

  Result run(const Program& program = {}) {
    notices.clear();
    Context context(settings(), [&](const Event& heard) {
      if (const auto* notice = std::get_if<event::Notice>(&heard.body)) {
        notices.push_back(notice->text);
      }
    });
    return result_of(loop_of(context, program));
  }

  void run_cut_short(const Program& program = {}) {
    scratch.write("trap", "");
    EXPECT_THROW(run(program), JobError);
    fs::remove(scratch.path("trap"));
  }

  std::vector<std::uint64_t> calm(const Program& program = {}) const {
    Context context({.master = "local[1]"});
    return result_of(loop_of(context, program)).values;
  }

  std::vector<fs::path> files_named(const std::string& name) const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path("kept"))) {
      if (entry.path().filename() == name) found.push_back(entry);
    }
    return found;
  }

  testing::ScratchFolder scratch;
  std::vector<std::string> notices;
};
INSTANTIATE_TEST_SUITE_P(, Resuming, testing::every_master());

TEST_P(Resuming, FinishedAndUnfinishedLoopsGoOnAndTheirCheckpointsGoAtTheEnd) {
  run_cut_short();
  run_cut_short();
  EXPECT_EQ(files_named("0").size(), 2);
  const Result result = run();
  EXPECT_TRUE(result.resumed);
  EXPECT_EQ(result.values, calm());
  EXPECT_THAT(notices, Contains(HasSubstr("resuming a loop")).Times(2));
  EXPECT_TRUE(fs::is_empty(scratch.path("kept")));
}

TEST_P(Resuming, AnotherComputationNeitherTakesNorDeletesACheckpoint) {
  run_cut_short();
  for (const Program& other :
       {Program{.input_partitions = 3}, Program{.seed = 2}, Program{.other_function = true},
        Program{.first_salt = 3}, Program{.second_salt = 3}, Program{.partitions = 2}}) {
    const Result result = run(other);
    EXPECT_FALSE(result.resumed);
    EXPECT_EQ(result.values, calm(other));
  }
  EXPECT_TRUE(run().resumed);
}

TEST_P(Resuming, ACheckpointedDatasetStillStandsForItsLineage) {
  run_cut_short({.cut_lineage = true});
  EXPECT_FALSE(run({.seed = 2, .cut_lineage = true}).resumed);
  EXPECT_TRUE(run({.cut_lineage = true}).resumed);
}

TEST_P(Resuming, ACheckpointedDatasetThatCameOutDifferentlyStartsAfresh) {
  run_cut_short({.cut_lineage = true, .reads_clock = true});
  EXPECT_FALSE(run({.cut_lineage = true, .reads_clock = true}).resumed);
}

TEST_P(Resuming, AChangedInputStartsAfreshEvenWithItsOldSizeAndDate) {
  run_cut_short();
  const auto date = fs::last_write_time(scratch.path("input"));
  fs::last_write_time(scratch.write("input", "a\nb\nX\nd\n"), date);
  EXPECT_EQ(run().values, calm());
  EXPECT_THAT(notices, IsEmpty());
}

TEST_P(Resuming, ABinaryInputResumesOnlyUntilItIsReplaced) {
  const auto save = [&](std::uint64_t number) {
    fs::remove_all(scratch.path("binary"));
    Context({.master = "local[1]"})
        .parallelize(std::vector{number})
        .save_as_binary_file(scratch.path("binary"));
  };
  const auto read_and_stir = [&] {
    Context context(settings());
    return result_of(resident_loop(context, 2, fn<stir>,
                                   context.binary_file<std::uint64_t>(scratch.path("binary")),
                                   context.broadcast(0UL), scratch.path("trap")));
  };
  for (const bool replaced : {false, true}) {
    save(1);
    scratch.write("trap", "");
    EXPECT_THROW(read_and_stir(), JobError);
    fs::remove(scratch.path("trap"));
    if (replaced) save(2);
    EXPECT_EQ(read_and_stir().resumed, !replaced);
  }
}

TEST_P(Resuming, ADamagedCheckpointIsIgnored) {
  const std::vector<std::function<void(const fs::path&)>> damages{
      [](const fs::path& file) { std::fstream(file).seekp(5).write("oops", 4); },
      [](const fs::path& file) { fs::resize_file(file, fs::file_size(file) - 1); },
      [](const fs::path& file) { fs::resize_file(file, 0); },
      [](const fs::path& file) { fs::remove(file); },
      [](const fs::path& file) {
        fs::copy_file(file.parent_path() / "0", file, fs::copy_options::overwrite_existing);
      }};
  for (const auto& damage : damages) {
    run_cut_short();
    damage(files_named("2").at(0));
    const Result result = run();
    EXPECT_FALSE(result.resumed);
    EXPECT_EQ(result.values, calm());
    EXPECT_THAT(notices, Contains(HasSubstr("damaged checkpoint")));
  }
}

TEST_P(Resuming, AnUncommittedCheckpointIsIgnoredAndClearedAway) {
  run_cut_short();
  for (const fs::path& file : files_named("0")) {
    const fs::path folder = file.parent_path();
    fs::rename(folder, folder.parent_path() / ('.' + folder.filename().string()));
  }
  EXPECT_FALSE(run().resumed);
  EXPECT_TRUE(fs::is_empty(scratch.path("kept")));
}

TEST_P(Resuming, ALiveDriverKeepsItsCheckpointsFromAnother) {
  Context first(settings());
  const auto loop = loop_of(first);
  scratch.write("trap", "");
  EXPECT_THROW(result_of(loop), JobError);
  fs::remove(scratch.path("trap"));

  EXPECT_FALSE(run().resumed);
  const Result result = result_of(loop);
  EXPECT_TRUE(result.resumed);
  EXPECT_EQ(result.values, calm());
}

TEST_P(Resuming, ALoopThatAProgramMakesTwiceRunsTwice) {
  Context context(settings());
  for (int time = 0; time < 2; ++time) EXPECT_FALSE(result_of(loop_of(context)).resumed);
}

/// Longer files cannot be written, here or in executors that start meanwhile.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_P(Resuming, AFullDiskIsAnErrorThatLeavesNothingHalfWritten) {
  const auto lopsided = [](Peer& peer) -> Rounds<int> {
    std::string state(peer.index() == 1 ? 2'000'000 : 10, 'x');
    peer.restore(state);
    co_await peer.all_gather(true);
    co_await peer.checkpoint(state);
    co_return 0;
  };
  const FileSizeLimit limit(1'000'000);
  Context context(settings());
  EXPECT_THAT([&] { return resident_loop(context, 3, lopsided).count(); },
              ThrowsMessage<JobError>(AllOf(HasSubstr("File too large"), HasSubstr("kept/"),
                                            HasSubstr("hibana.checkpoint.dir"))));
  for (const char* partition : {"0", "1", "2"}) EXPECT_THAT(files_named(partition), IsEmpty());
}

TEST_P(Resuming, AFolderThatCannotBeMadeIsRefusedBeforeAnyWork) {
  scratch.write("kept", "a file");
  EXPECT_THAT([&] { run(); }, ThrowsMessage<InputError>(HasSubstr("hibana.checkpoint.dir")));
}

}  // namespace
}  // namespace hibana
