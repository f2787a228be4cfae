// A console takes its time from the events, so these tests set the clock by making them.

#include "hibana/console.hpp"

#include <gmock/gmock.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>

namespace hibana {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

const std::string erased = "\r\x1b[K";
std::string drawn(const std::string& line) { return "\r" + line + "\x1b[K"; }

class Showing : public ::testing::Test {
 protected:
  ~Showing() override {
    for (const int end : ends) close(end);
  }

  void open_terminal(unsigned short columns = 120, bool progress = true) {
    setenv("TERM", "xterm", 1);
    const winsize size{.ws_col = columns};
    ASSERT_EQ(openpty(ends.data(), &ends[1], nullptr, nullptr, &size), 0);
    change_modes([](termios& modes) { modes.c_oflag &= ~OPOST; });
    listener = console.emplace(Console::Options{.descriptor = ends[1]}).listener(progress);
  }

  void open_pipe() {
    ASSERT_EQ(pipe(ends.data()), 0);
    listener = console.emplace(Console::Options{.descriptor = ends[1]}).listener();
  }

  void change_modes(void (*change)(termios&)) {
    termios modes{};
    tcgetattr(ends[1], &modes);
    change(modes);
    tcsetattr(ends[1], TCSANOW, &modes);
  }

  /// What has been written since the last call.
  std::string written() {
    std::string text;
    EXPECT_EQ(write(ends[1], "$", 1), 1);
    for (char next = 0; read(ends[0], &next, 1) == 1 && next != '$';) text += next;
    return text;
  }

  std::string at(double seconds, EventBody body = event::MemoryUsed{}) {
    listener({seconds, std::move(body)});
    return written();
  }

  void begin(double seconds, std::string name, int partitions, bool loop = false) {
    at(seconds, event::JobStarted{.job = 1});
    at(seconds,
       event::StageStarted{
           1, 1, std::move(name), partitions, {{.kind = loop ? Kind::loop : Kind::action}}});
  }

  std::string end(double seconds) {
    listener({seconds, event::StageEnded{.job = 1, .stage = 1}});
    return at(seconds, event::JobEnded{.job = 1});
  }

  using Kind = event::LineageStep::Kind;
  std::array<int, 2> ends{-1, -1};
  std::optional<Console> console;
  Listener listener;
};

TEST_F(Showing, AShortJobShowsNothing) {
  open_terminal();
  begin(5, "count", 4);
  EXPECT_EQ(at(5.4, event::TaskEnded{.stage = 1}), "");
  EXPECT_EQ(end(5.45), "");
}

TEST_F(Showing, TasksHaveARateAndATimeLeftAndTheLineGoesWithTheJob) {
  open_terminal();
  begin(0, "count", 10);
  EXPECT_EQ(at(1), drawn("[..........] count: 0 of 10 tasks, 1 s so far"));
  EXPECT_EQ(at(1.01, event::TaskEnded{.stage = 1}), "");
  at(1.02, event::TaskEnded{.stage = 1, .error = "it will run again"});
  EXPECT_EQ(at(2, event::TaskEnded{.stage = 1}),
            drawn("[##........] count: 2 of 10 tasks, 1.0/s, 8 s left"));
  EXPECT_EQ(end(2.01), erased);
}

TEST_F(Showing, ReadingCountsTheBytesOfTasksThatHaveNotEnded) {
  open_terminal();
  begin(0, "count", 2);
  at(1, event::InputRead{.stage = 1, .partition = 0, .bytes = 1'000'000, .total = 40'000'000});
  at(2, event::TaskEnded{.stage = 1, .partition = 0, .bytes = {.input = 40'000'000}});
  EXPECT_EQ(at(6, event::InputRead{1, 1, 20'000'000, 40'000'000}),
            drawn("[#######...] count: 1 of 2 tasks, 60 MB read, 10 MB/s, 2 s left"));
}

TEST_F(Showing, ALoopShowsItsReadingAndThenItsSteps) {
  open_terminal();
  begin(0, "ALS loop", 1, true);
  EXPECT_THAT(at(1, event::InputRead{1, 0, 2000, 8000}),
              HasSubstr("ALS loop: 2.0 kB read, 2.0 kB/s, 3 s left"));
  EXPECT_EQ(at(4, event::InputRead{1, 0, 8000, 8000}), drawn("ALS loop: 4 s so far"));
  const auto step = [](int number) {
    return event::LoopStep{"ALS", number, {{"loss", 0.25}, {"seconds", 1}}, 10, {}, 1};
  };
  at(10, step(3));  // It has resumed, so the rate cannot be from the stage's start.
  EXPECT_EQ(at(70, step(5)),
            drawn("[#####.....] ALS: iteration 5 of 10, one in 30 s, up to 3 min left, loss 0.25"));
}

TEST_F(Showing, ALoopOfShortJobsShowsItsStepsUntilItIsOver) {
  open_terminal();
  for (int step = 0; step < 16; ++step) {
    at(step / 16.0, event::LoopStep{"pregel", step, {{"active", 3}}});
    begin(step / 16.0, "collect", 1);
    if (step == 15) {
      EXPECT_EQ(at(1.05), drawn("pregel: superstep 15, 16/s, active 3"));
    }
    end(step == 15 ? 1.05 : (step + 1) / 16.0);
  }
  begin(1.1, "count", 1);
  EXPECT_THAT(at(2), HasSubstr("count: 0 of 1 tasks"));
}

TEST_F(Showing, ALogWhoseReaderHasGoneDoesNotEndTheProgram) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  open_pipe();
  begin(0, "count", 1);
  close(ends[0]);
  ends[0] = -1;
  listener({20, event::Notice{"with a line of progress"}});
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGPIPE), 0);
  std::signal(SIGPIPE, before);
}

TEST_F(Showing, ANoticeErasesTheLineFirst) {
  open_terminal();
  begin(0, "count", 1);
  at(1);
  EXPECT_EQ(at(1.01, event::ExecutorLost{1, "why"}), erased + "notice: executor 1 was lost: why\n");
  EXPECT_EQ(at(1.02, event::ExecutorLost{.planned = true}), "");
}

TEST_F(Showing, TheLineFitsANarrowTerminalAndNamesStayText) {
  open_terminal(14);
  begin(0, "\x1b[火花火花火花", 1);
  EXPECT_EQ(at(1), drawn("\\x1b[火花火花"));
}

TEST_F(Showing, ALineThatIsHeldStaysOff) {
  open_terminal();
  begin(0, "count", 1);
  at(1);
  console.value().hold_line(true);
  EXPECT_EQ(at(2), erased);
  console.value().hold_line(false);
  EXPECT_THAT(written(), HasSubstr("2 s so far"));
}

TEST_F(Showing, APromptThatReadsKeysIsLeftAlone) {
  open_terminal();
  change_modes([](termios& modes) { modes.c_lflag &= ~ICANON; });
  begin(0, "count", 1);
  EXPECT_EQ(at(20), "");
  EXPECT_EQ(end(21), "");
}

TEST_F(Showing, WithoutProgressOnlyNoticesAreShown) {
  open_terminal(80, false);
  begin(0, "count", 1);
  EXPECT_EQ(at(100, event::Notice{"a\nb"}), "notice: a\\x0ab\n");
}

TEST_F(Showing, ALogGetsPlainLinesEverMoreSeldom) {
  open_pipe();
  begin(100, "count", 1);
  std::vector<int> times;
  for (int seconds = 1; seconds < 1000; ++seconds) {
    const std::string text = at(100 + seconds);
    if (text.empty()) continue;
    times.push_back(seconds);
    EXPECT_TRUE(text.starts_with("progress: count: 0 of 1 tasks, ")) << text;
    EXPECT_THAT(text, EndsWith(" so far\n"));
  }
  EXPECT_THAT(times, ElementsAre(10, 20, 40, 80, 160, 320, 620, 920));
  EXPECT_EQ(end(1100), "");
}

}  // namespace
}  // namespace hibana
