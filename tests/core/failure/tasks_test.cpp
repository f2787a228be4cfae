// Tasks that throw, crash or lag.

#include "hibana/loop.hpp"
#include "witness.hpp"

namespace hibana::testing {
namespace {

/// Element 1 throws on its first `failures` tries.
std::int64_t flaky(std::int64_t x, const std::string& path, int failures) {
  if (x == 1 && mark(path) <= failures) throw std::out_of_range("not yet");
  return x;
}

TEST(Retries, FollowTheMasterUnlessTheSettingSpeaks) {
  for (const auto& [master, setting, attempts] :
       std::vector<std::tuple<std::string, int, int>>{{"local[2]", 0, 1},
                                                      {"local[2,3]", 0, 3},
                                                      {"local[*,2]", 0, 2},
                                                      {"local[2,3]", 5, 5},
                                                      {two_executors, 0, 4},
                                                      {two_executors, 2, 2}}) {
    SCOPED_TRACE(master + " " + std::to_string(setting));
    Witness seen({.master = master, .task_attempts = setting});
    const auto numbers = seen.context.range(3, 3);
    EXPECT_THAT(numbers.map(fn<flaky>, seen.folder.path("a"), attempts - 1).collect(),
                ElementsAre(0, 1, 2));
    EXPECT_THROW((void)numbers.map(fn<flaky>, seen.folder.path("b"), 99).count(), TaskError);
    EXPECT_EQ(marks(seen.folder.path("b")), attempts);
  }
}

TEST(Retries, NeverFollowAnInputError) {
  Witness seen({.master = two_executors});
  const auto refuse = [](std::int64_t x, const std::string& path) {
    return mark(path) == 0 ? x : throw InputError("bad row");
  };
  EXPECT_THAT([&] { return seen.context.range(1, 1).map(refuse, seen.folder.path("a")).count(); },
              ThrowsMessage<InputError>("bad row"));
  EXPECT_EQ(marks(seen.folder.path("a")), 1);
}

TEST(Retries, DoNotDelayTheRefusalOfALoopThatCannotFit) {
  Witness seen({.master = two_executors});
  const auto body = [](Peer& peer, const std::string& path) -> Rounds<int> {
    mark(path);
    peer.require_memory(1U << 30U, "the table");
    co_return 0;
  };
  EXPECT_THAT([&] { return resident_loop(seen.context, 1, body, seen.folder.path("a")).count(); },
              ThrowsMessage<JobError>(HasSubstr("the table needs about")));
  EXPECT_EQ(marks(seen.folder.path("a")), 1);
}

using Exceptions = OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Exceptions, every_master());

TEST_P(Exceptions, ArriveWithTheirTypeMessageStageAndEarliestPartition) {
  const auto bug = [](std::int64_t x) {
    if (x == 2) pause_ms(20);
    return x < 2 ? x : throw std::out_of_range("row " + std::to_string(x));
  };
  const auto odd = [](std::int64_t x) { return x < 0 ? x : throw 7; };
  using ::testing::Property;
  EXPECT_THAT([&] { return context.range(6, 6).map(bug).count(); },
              ::testing::Throws<TaskError>(
                  AllOf(Property(&TaskError::type_name, "std::out_of_range"),
                        Property(&TaskError::message, "row 2"), Property(&TaskError::partition, 2),
                        Property(&TaskError::stage, "range > map > count"))));
  EXPECT_THAT([&] { return context.range(1, 1).map(odd).count(); },
              ThrowsMessage<TaskError>("partition 0 of range > map > count threw int"));
}

TEST(Crashes, NameTheGuiltyPartitionAfterBoundedTriesAndSpareTheContext) {
  Witness seen({.master = "local-cluster[1,3,512]", .task_attempts = 2});
  const auto third_crashes = [](std::int64_t x) {
    pause_ms(x == 2 ? 10 : 50);  // The others are still running.
    if (x == 2) crash();
    return x;
  };
  EXPECT_THAT([&] { return seen.context.range(3, 3).map(third_crashes).count(); },
              ThrowsMessage<JobError>(AllOf(HasSubstr("partition 2 of range > map > count crashed"),
                                            HasSubstr("signal 6"))));
  EXPECT_LE(seen.losses(), 3);
  EXPECT_EQ(seen.context.range(9).count(), 9);
}

TEST(Crashes, OfAnotherJobDoNotFailTheTaskBesideThem) {
  Witness seen({.master = "local-cluster[1,2,512]", .task_attempts = 1});
  const auto gate = seen.folder.path("gate");
  std::jthread innocent(
      [&] { EXPECT_EQ(seen.context.range(1, 1).map(fn<gated>, gate).count(), 1); });
  ASSERT_TRUE(await_marks(gate + "-reached"));
  const std::jthread opener([&] { await_marks(gate + "-reached", 2), mark(gate); });
  const auto guilty = [](std::int64_t /*x*/) -> int { crash(); };
  EXPECT_THROW((void)seen.context.range(1, 1).map(guilty).count(), JobError);
}

TEST(Crashes, InALoopAreBoundedToo) {
  Witness seen({.master = two_executors});
  const auto body = [](Peer& peer) -> Rounds<int> {
    co_await peer.sum(1);
    if (peer.index() == 1) crash();
    co_return co_await peer.sum(1);
  };
  EXPECT_THAT([&] { return resident_loop(seen.context, 2, body).count(); },
              ThrowsMessage<JobError>(HasSubstr("partition 1 of loop crashed")));
  EXPECT_EQ(seen.losses(), 4);
}

TEST(Kills, DoNotEndALoopThatMakesProgress) {
  Witness seen({.master = two_executors, .checkpoint_interval = 0, .task_attempts = 1});
  // It is killed at its first checkpoint after each start, twice as often as one attempt allows.
  const auto body = [](Peer& peer, const std::string& path) -> Rounds<int> {
    int step = 0;
    peer.restore(step);
    for (int round = 0; round < 3; ++round) co_await peer.checkpoint(step += co_await peer.sum(1));
    co_await peer.sum(1);
    if (peer.index() == 1 && mark(path) <= 6) pause_ms(20), raise(SIGKILL);
    co_return step;
  };
  const auto steps = resident_loop(seen.context, 2, body, seen.folder.path("a")).collect();
  EXPECT_GT(steps[1], 6 * 2);
  EXPECT_EQ(steps[0], steps[1]);  // Partition 0 had ended in each attempt, but the last one counts.
  EXPECT_EQ(seen.losses(), 6);
}

/// The first try at element 3 is stuck until `gate` is marked.
std::int64_t straggle(std::int64_t x, const std::string& gate) {
  if (x == 3 && mark(gate + "-reached") == 1) await_marks(gate), mark(gate + "-passed");
  return x;
}

TEST(Speculation, EndsAJobWhileItsStragglerIsStuckAndCountsItOnce) {
  Witness seen({.master = two_executors, .speculation = true});
  const auto gate = seen.folder.path("gate");
  const auto rows = seen.context.accumulator<long>(0);
  const auto count = [](std::int64_t x, const Accumulator<long>& total) {
    total.add(1);
    return x;
  };
  const auto dealt =
      seen.context.range(4, 4).map(count, rows).map(fn<straggle>, gate).repartition(1);
  EXPECT_THAT(dealt.collect(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(marks(gate + "-passed"), 0);

  const auto who = [](int /*partition*/) { return std::array{getpid()}; };
  const auto processes = seen.context.generate(4, who).collect();
  EXPECT_THAT(processes, ::testing::Each(processes[0]));  // The loser still has its core.
  mark(gate);
  ASSERT_TRUE(await_marks(gate + "-passed"));
  EXPECT_THAT(dealt.collect(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(rows.value(), 4);
}

TEST(Speculation, ALoserThatNeverStopsDoesNotHoldUpALoop) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 1, .speculation = true});
  const auto gate = seen.folder.path("gate");
  EXPECT_EQ(seen.context.range(4, 4).map(fn<straggle>, gate).count(), 4);
  const auto meet = [](Peer& peer) -> Rounds<int> { co_return co_await peer.sum(1); };
  EXPECT_THAT(resident_loop(seen.context, 2, meet).collect(), ElementsAre(2, 2));
  EXPECT_EQ(marks(gate + "-passed"), 0);
  EXPECT_GE(seen.losses(), 1);
}

TEST(Speculation, IsOffUnlessAskedFor) {
  Witness seen({.master = two_executors});
  const auto gate = seen.folder.path("gate");
  const std::jthread opener([&] { await_marks(gate + "-reached"), pause_ms(600), mark(gate); });
  EXPECT_EQ(seen.context.range(4, 4).map(fn<straggle>, gate).count(), 4);
  EXPECT_EQ(marks(gate + "-reached"), 1);
}

TEST(FailureSettings, RefuseValuesThatMakeNoSense) {
  Settings settings;
  for (const char* good :
       {"hibana.task.attempts=7", "hibana.heartbeat.timeout=2m", "hibana.speculation=true"}) {
    settings.set(good);
  }
  EXPECT_EQ(std::tuple(settings.task_attempts, settings.heartbeat_timeout, settings.speculation),
            std::tuple(7, 120.0, true));
  for (const char* bad : {"hibana.task.attempts=0", "hibana.heartbeat.timeout=5",
                          "hibana.heartbeat.timeout=1ms", "hibana.speculation=maybe"}) {
    EXPECT_THROW(settings.set(bad), InputError) << bad;
  }
  EXPECT_THROW(Context({.heartbeat_timeout = 0}), InputError);
  EXPECT_THROW(Context({.master = "local[2,0]"}), InputError);
}

}  // namespace
}  // namespace hibana::testing
