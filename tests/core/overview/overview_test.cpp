#include "hibana/overview.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <limits>
#include <map>
#include <string>
#include <utility>

#include "hibana/page.hpp"
#include "overview/account.hpp"

namespace hibana::detail::overview {
namespace {

using testing::HasSubstr;
using testing::Not;

/// An account that hears an event each millisecond.
struct Folded : Account {
  void hear(EventBody body) { fold(*this, {now += 0.001, std::move(body)}); }

  double now = 0;
};

std::size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// Every kind of event, each about something new, with long texts and lists.
void hear_new_things(Overview& overview, int n) {
  const std::string text = std::string(5000, 'x') + std::to_string(n);
  event::StageStarted stage{.job = n, .stage = n, .name = text, .partitions = n};
  for (int i = 0; i < 3; ++i) {
    stage.steps.push_back({.dataset = (3 * n) + i,
                           .name = text,
                           .parents = std::vector<std::int64_t>(100),
                           .cached = true});
  }
  const EventBody bodies[] = {
      event::ExecutorJoined{.executor = n, .cores = 2, .host = text},
      event::JobStarted{n, text},
      std::move(stage),
      event::TaskStarted{n, n, 0},  // It never ends.
      event::TaskEnded{.stage = n, .executor = n, .error = text, .stored = {{-n, n, true}}},
      event::TaskEnded{.stage = n, .partition = n, .executor = n, .bytes = {.input = 3}},
      event::MemoryUsed{.executor = 0, .spilled = 2ULL * n},
      event::LoopStep{.loop = text, .step = n, .values = {{text, 1}}, .stage = n},
      event::Notice{text},
      event::JobEnded{n, text},
      event::ExecutorLost{n, text}};
  for (const EventBody& body : bodies) overview.hear({n * 0.001, body});
}

TEST(Overview, StopsGrowingButKeepsExactTotals) {
  constexpr int things = 30'000;
  const std::size_t before = heap_bytes();
  Overview overview;
  for (int n = 1; n <= things; ++n) hear_new_things(overview, n);
  EXPECT_LT(heap_bytes(), before + (8 << 20));  // It has heard 2 GB of text.
  EXPECT_LT(overview.json().size(), 6 << 20);

  const RunTotals totals = overview.totals();
  EXPECT_EQ(totals.jobs_failed, things);
  EXPECT_EQ(totals.stages_started, things);
  EXPECT_EQ(totals.executors_lost, things);
  EXPECT_EQ(totals.notices, things);
  EXPECT_EQ(totals.tasks.succeeded, things);
  EXPECT_EQ(totals.tasks.failed, things);
  EXPECT_EQ(totals.tasks.recomputed, things);
  EXPECT_EQ(totals.tasks.bytes.input, 3 * things);
  EXPECT_EQ(totals.spilled, 2 * things);
}

TEST(Overview, DrawsEachOfAMillionTasksInFewBarsThatDoNotOverlap) {
  constexpr int tasks = 1'000'000;
  Folded account;
  account.hear(event::ExecutorJoined{.executor = 1, .cores = 4});
  for (int p = 0; p < tasks + 6; ++p) {  // Two are always queued.
    if (p < tasks) account.hear(event::TaskStarted{1, p, 1});
    if (p >= 6) account.hear(event::TaskEnded{1, p - 6, 1, 0.005});
  }
  const auto& bars = account.timeline.bars();
  ASSERT_LE(bars.size(), 9000);
  std::map<int, double> lane_ends;
  Bar all{.tasks = 0};
  for (const Bar& bar : bars) {
    ASSERT_GE(bar.start, std::exchange(lane_ends[bar.lane], bar.end));
    ASSERT_LT(bar.end - bar.start, account.now / 200);
    all.tasks += bar.tasks;
    all.busy += bar.busy;
  }
  EXPECT_EQ(lane_ends.size(), 4);
  EXPECT_EQ(all.tasks, tasks);
  EXPECT_NEAR(all.busy, 0.005 * tasks, 1e-3);
  EXPECT_EQ(bars[bars.size() - 3000].partition, tasks - 3000);
}

TEST(Overview, KeepsTheFirstJobsTheLatestAndOneThatStillRuns) {
  Folded account;
  for (int job = 1; job <= 5000; ++job) {
    account.hear(event::JobStarted{job});
    if (job != 1234) account.hear(event::JobEnded{job});
  }
  for (const int job : {1, 1234, 4800, 5000}) EXPECT_NE(account.jobs.find(job), nullptr) << job;
  EXPECT_EQ(account.jobs.dropped() + std::ssize(account.jobs.rows()), 5000);
}

TEST(Overview, CountsTheTasksOfALostExecutorAsFailed) {
  Folded account;
  for (const int executor : {1, 1, 2}) account.hear(event::TaskStarted{.executor = executor});
  account.hear(event::ExecutorLost{1, "killed"});
  EXPECT_EQ(account.totals.tasks.running, 1);
  EXPECT_EQ(account.totals.tasks.failed, 2);
}

TEST(Overview, SpreadsPregelsSumsOverTheirStepsButNotALoss) {
  Folded account;
  for (int step = 0; step <= 1'000'000; step += 10) {
    account.hear(event::LoopStep{"pregel", step, {{"active", step == 0 ? 7 : 70}}});
    account.hear(event::LoopStep{"mine", step, {{"loss", 7}}});
  }
  ASSERT_EQ(account.loops.rows().size(), 2);
  for (const auto& [number, loop] : account.loops.rows()) {
    const auto& points = loop.values.at(0).means.points();
    EXPECT_LE(points.size(), 400);
    EXPECT_EQ(points.back().step, 1'000'000);
    for (const StepMean& mean : points) ASSERT_EQ(mean.sum / mean.weight, 7) << loop.name;
  }
}

TEST(Overview, TellsALoopThatBeginsAnewFromTheOneBefore) {
  Folded account;
  for (const int step : {0, 1, 2, 0, 1}) account.hear(event::LoopStep{"mine", step, {{"x", 1}}});
  EXPECT_EQ(account.loops.rows().size(), 2);
}

TEST(Overview, StillSumsTimesAfterNumbersThatMakeNoSense) {
  Overview overview;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (const int n : {std::numeric_limits<int>::min(), -1, std::numeric_limits<int>::max()}) {
    overview.hear({nan, event::ExecutorJoined{n, n}});
    overview.hear({-1, event::StageStarted{.job = n, .stage = n, .omitted_steps = n}});
    overview.hear({nan, event::TaskStarted{n, n, n}});
    overview.hear({nan, event::TaskEnded{n, n, n, nan}});
    overview.hear({nan, event::LoopStep{"\xff", n * (1LL << 32), {{"x", nan}}}});
  }
  overview.hear({3, event::TaskEnded{.seconds = 2}});
  EXPECT_EQ(overview.totals().tasks.seconds, 2);
  EXPECT_THAT(overview.json(), HasSubstr(R"("now":3.0)"));
}

TEST(Overview, HasCrashedOnlyIfItsEventsStopBeforeTheEnd) {
  Overview cut;
  cut.hear_no_more();
  EXPECT_EQ(cut.totals().state, RunState::crashed);
  Overview whole;
  whole.hear({1, event::ApplicationEnded{}});
  whole.hear_no_more();
  EXPECT_EQ(whole.totals().state, RunState::finished);
}

TEST(Overview, ClipsTextBetweenCharacters) {
  EXPECT_EQ(clipped("ééééé", 6), "é…é");
  EXPECT_EQ(clipped("ééé", 6), "ééé");
}

TEST(Page, HoldsNoMarkupFromItsContent) {
  Overview run;
  run.hear({0, event::Notice{"</script><i>hub"}});
  const std::string page = self_contained_page(
      {.title = "<i>hub", .sections = {{"<i>hub", "<i>hub", R"("<i>hub")"}}, .run = &run});
  EXPECT_THAT(page, Not(HasSubstr("<i>hub")));
  EXPECT_THAT(page, HasSubstr(R"(\u003c/script>\u003ci>hub)"));
}

}  // namespace
}  // namespace hibana::detail::overview
