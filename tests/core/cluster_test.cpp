#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "hibana/hibana.hpp"
#include "loop/mailbox.hpp"

namespace hibana {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Refuses to travel in one direction or the other.
struct Stubborn {
  bool on_encode;
};

}  // namespace

template <>
struct Codec<Stubborn> {
  static void encode(Writer& /*out*/, const Stubborn& value) {
    if (value.on_encode) throw std::logic_error("will not encode");
  }
  static Stubborn decode(Reader& /*in*/) { throw std::logic_error("will not decode"); }
};

namespace {

class Processes : public ::testing::Test {
 protected:
  std::vector<int> processes;
  std::optional<Context> cluster{
      std::in_place, Settings{.master = "local-cluster[2,1,512]"}, [this](const Event& happened) {
        if (const auto* joined = std::get_if<event::ExecutorJoined>(&happened.body)) {
          processes.push_back(joined->process);
        }
      }};
  Context& context = *cluster;
};

TEST_F(Processes, EndWithTheirContextEvenIfFrozen) {
  ASSERT_EQ(processes.size(), 2U);
  kill(processes[0], SIGSTOP);
  cluster.reset();
  for (const int process : processes) EXPECT_EQ(kill(process, 0), -1);
}

TEST_F(Processes, HaveNoSecretInTheirArguments) {
  std::ifstream file("/proc/" + std::to_string(processes[0]) + "/cmdline");
  std::vector<std::string> arguments;
  for (std::string argument; std::getline(file, argument, '\0');) arguments.push_back(argument);
  EXPECT_THAT(arguments, ::testing::ElementsAre(HasSubstr("core_tests"), "--hibana-executor"));
}

TEST_F(Processes, LostCacheAndShuffleOutputAreRebuiltFromLineage) {
  const auto sums = context.range(1000, 6)
                        .map([](std::int64_t x) { return std::pair{x % 7, x}; })
                        .cache()
                        .reduce_by_key(std::plus{});
  const auto before = sums.collect();
  kill(processes[1], SIGKILL);
  EXPECT_EQ(sums.collect(), before);
  EXPECT_EQ(context.executors(), 2);
}

TEST_F(Processes, ACrashInAUsersFunctionEndsTheJobWithItsCause) {
  const auto crash = [](std::int64_t x) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    return x + raise(SIGABRT);
  };
  EXPECT_THAT([&] { return context.range(1, 1).map(crash).count(); },
              ThrowsMessage<JobError>(AllOf(HasSubstr("count"), HasSubstr("signal 6"))));
}

TEST_F(Processes, ACodecThatThrowsFailsOnlyItsJob) {
  const auto run = [&](bool on_encode) {
    return context.range(4)
        .map([](std::int64_t x, Stubborn /*s*/) { return x; }, Stubborn{on_encode})
        .count();
  };
  EXPECT_THAT([&] { return run(true); }, ThrowsMessage<JobError>(HasSubstr("will not encode")));
  EXPECT_THAT([&] { return run(false); }, ThrowsMessage<JobError>(HasSubstr("will not decode")));
  EXPECT_THAT(
      [&] {
        return context.range(4)
            .map([](std::int64_t /*x*/) { return Stubborn{true}; })
            .collect()
            .size();
      },
      ThrowsMessage<JobError>(HasSubstr("will not encode")));
  EXPECT_EQ(context.range(4).count(), 4);
  EXPECT_EQ(context.executors(), 2);
}

TEST(Frames, EarlyOnesWaitAndStaleOnesAreDropped) {
  detail::PostOffice office;
  office.close(1);
  office.accept({.epoch = 2, .partitions = 1, .notice = detail::Parcel::of(20)});
  office.accept({.epoch = 1, .partitions = 1, .notice = detail::Parcel::of(10)});
  EXPECT_EQ(office.open(1, 1), nullptr);
  const auto mailbox = office.open(2, 1);
  EXPECT_EQ(*mailbox->collect(0, {})[0].notice.share<int>(), 20);
  office.close(2);
  EXPECT_TRUE(mailbox->collect(1, {}).empty());
}

TEST(Settings, SizeTheExecutorsOfAPlainLocalCluster) {
  Settings settings{.master = "local-cluster"};
  settings.set("hibana.executor.instances=3");
  settings.set("hibana.executor.cores=2");
  const Context context(settings);
  EXPECT_EQ(context.executors(), 3);
  EXPECT_EQ(context.cores(), 6);
}

TEST(Settings, TakeUnitsAndNameTheNearestKey) {
  Settings settings;
  settings.set("hibana.executor.memory=1.5G");
  settings.set("hibana.checkpoint.interval=2m");
  EXPECT_EQ(settings.executor_memory, 3U << 29U);
  EXPECT_EQ(settings.checkpoint_interval, 120);
  EXPECT_THAT([&] { settings.set("partition=3"); },
              ThrowsMessage<InputError>(HasSubstr("hibana.partitions")));
  for (const char* bad : {"hibana.partitions=0", "hibana.partitions=2x",
                          "hibana.executor.memory=512", "hibana.master"}) {
    EXPECT_THROW(settings.set(bad), InputError) << bad;
  }
  for (const char* bad : {"local[0]", "local[2", "local-cluster[2,1]", "local[99999]", "yarn"}) {
    EXPECT_THROW(Context({.master = bad}), InputError) << bad;
  }
}

}  // namespace
}  // namespace hibana
