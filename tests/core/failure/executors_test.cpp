// Executors that freeze, die and are replaced, and what is sent to which.

#include <filesystem>

#include "cluster/order_stream.hpp"
#include "hibana/loop.hpp"
#include "witness.hpp"

namespace hibana::testing {
namespace {

/// While this is in the environment, a new executor exits before it can join.
constexpr const char* stillborn = "HIBANA_TEST_EXIT_AT_START";
[[maybe_unused]] const bool born = std::getenv(stillborn) == nullptr || (_exit(3), false);

class NoExecutorCanStart {
 public:
  NoExecutorCanStart() { setenv(stillborn, "1", 1); }
  ~NoExecutorCanStart() { unsetenv(stillborn); }
};

auto descriptors() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
}

TEST(Heartbeats, NoticeAFrozenExecutorThatOthersAreFetchingFrom) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 0.5});
  const auto dealt = seen.context.range(1000, 4).repartition(3);
  const auto before = dealt.collect();
  const int frozen = seen.process(1);
  kill(frozen, SIGSTOP);
  EXPECT_EQ(dealt.collect(), before);
  EXPECT_THAT(seen.all<event::ExecutorLost>().at(0).reason, HasSubstr("no heartbeat for 0.5 s"));
  EXPECT_TRUE(eventually([&] { return kill(frozen, 0) != 0; }));
}

TEST(Heartbeats, NoticeAnExecutorThatFreezesInALoop) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 0.5});
  const auto body = [](Peer& peer, const std::string& path) -> Rounds<int> {
    co_await peer.sum(1);
    if (peer.index() == 1 && mark(path) == 1) raise(SIGSTOP);
    const auto inbox = co_await peer.exchange(std::vector(2, std::vector(3'000'000, peer.index())));
    co_return inbox[1 - peer.index()].back();
  };
  EXPECT_THAT(resident_loop(seen.context, 2, body, seen.folder.path("a")).collect(),
              ElementsAre(1, 0));
  EXPECT_GE(seen.losses(), 1);
}

TEST(Heartbeats, GoOnWhileEveryCoreIsBusyAndOutlastTheDriversSleep) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 1});
  // The driver is stopped, and then the core is busy, each for longer than the timeout.
  const auto suspend_driver = [](std::int64_t x) {
    kill(getppid(), SIGSTOP);
    pause_ms(1200);
    kill(getppid(), SIGCONT);
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(1200);
    while (std::chrono::steady_clock::now() < until) {
    }
    return x;
  };
  EXPECT_EQ(seen.context.range(1, 1).map(suspend_driver).count(), 1);
  EXPECT_EQ(seen.losses(), 0);
}

TEST(AFrozenExecutor, DoesNotHoldUpTheDriverThatSendsToIt) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 3600});
  kill(seen.process(0), SIGSTOP);
  const auto table = seen.context.broadcast(std::vector<char>(40'000'000));
  const auto look = [](std::int64_t x, const auto& big) { return (*big)[x]; };
  std::jthread stuck(
      [&] { EXPECT_THROW((void)seen.context.range(2, 2).map(look, table).count(), Cancelled); });
  ASSERT_TRUE(eventually([&] { return !seen.all<event::TaskEnded>().empty(); }));
  EXPECT_EQ(seen.context.range(5, 5).count(), 5);
  seen.context.cancel_all_jobs();
  kill(seen.process(0), SIGCONT);
}

TEST(Replacements, HaveNewIdsReachEachOtherAndLeaveNothingOpen) {
  Witness seen({.master = two_executors});
  const auto who = [](Peer& peer) -> Rounds<int> {
    co_return *(co_await peer.all_gather(getpid()))[1 - peer.index()];
  };
  const auto open_at_first = descriptors();
  for (int oldest = 0; oldest < 6; oldest += 2) {
    seen.kill_executor(oldest);
    seen.kill_executor(oldest + 1);
    EXPECT_EQ(seen.context.default_partitions(), 2);
    const auto others = resident_loop(seen.context, 2, who).repartition(2).collect();
    EXPECT_THAT(others, ::testing::UnorderedElementsAre(seen.process(oldest + 2),
                                                        seen.process(oldest + 3)));
  }
  EXPECT_TRUE(eventually([&] { return descriptors() <= open_at_first; }));
}

TEST(Replacements, ThatCannotStartAreGivenUpAndTheSurvivorsGoOn) {
  Witness seen({.master = two_executors, .heartbeat_timeout = 5});
  const NoExecutorCanStart broken;
  seen.kill_executor(0);
  EXPECT_EQ(seen.context.range(9, 3).cache().count(), 9);
  EXPECT_EQ(seen.context.executors(), 1);
  EXPECT_THAT(seen.all<event::Notice>().at(0).text, HasSubstr("executor 4 did not start"));
  seen.kill_executor(1);
  EXPECT_THAT([&] { return seen.context.range(9, 3).count(); },
              ThrowsMessage<JobError>(
                  AllOf(HasSubstr("no executor is left"), HasSubstr("exited with status 3"))));
  EXPECT_THAT([] { Context({.master = two_executors}); },
              ThrowsMessage<JobError>(HasSubstr("did not start")));
}

TEST(Tasks, RunWhereTheirCacheIsThroughUnionCoalesceAndCartesian) {
  Witness seen({.master = "local-cluster[3,1,512]"});
  const auto who = [](int /*partition*/) { return std::array{getpid()}; };
  const auto elsewhere = [](int maker) { return maker != getpid(); };
  const auto makers = seen.context.generate(2, who).cache();
  const auto maker = seen.context.generate(1, who).cache();
  EXPECT_EQ(makers.count() + maker.count(), 3);
  EXPECT_EQ(maker.union_with(makers, makers).filter(elsewhere).count(), 0);
  EXPECT_EQ(makers.union_with(maker, maker).coalesce(2).filter(elsewhere).count(), 1);
  const auto firsts =
      makers.cartesian(seen.context.range(4, 4)).map([](auto both) { return both.first; });
  EXPECT_EQ(firsts.filter(elsewhere).count(), 0);
}

TEST(Stages, CrossOnceThoughTheirTasksAlternateAndGoWhenTheDriverDropsThem) {
  using namespace detail;
  OrderEncoder encoder;
  OrderDecoder decoder;
  const auto cross = [&](const std::shared_ptr<const Stage>& stage) {
    const auto order = decoder.decode(encoder.encode(RunTask{.stage = stage}));
    return std::weak_ptr(std::get<RunTask>(std::get<Order>(order)).stage);
  };
  auto first = std::make_shared<const Stage>(Stage{.id = 1});
  const auto second = std::make_shared<const Stage>(Stage{.id = 2});
  const auto arrived = cross(first);
  EXPECT_EQ(cross(second).lock()->id, 2);
  EXPECT_EQ(cross(first).lock(), arrived.lock());
  first.reset();
  cross(second);
  EXPECT_TRUE(arrived.expired());
}

}  // namespace
}  // namespace hibana::testing
