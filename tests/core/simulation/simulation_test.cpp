// To watch one schedule, move by move:
//
//     HIBANA_SIMULATION_SEED=1234 simulation_tests --gtest_filter='Simulation.Every*'

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "support/scratch_folder.hpp"
#include "world.hpp"

namespace hibana::simulation {
namespace {

using namespace detail;
using ::testing::HasSubstr;

/// While this lives, a crash of the engine prints a note before it takes its usual course.
class LastWords {
 public:
  explicit LastWords(std::string note) {
    words = std::move(note);
    struct sigaction action{};
    action.sa_handler = [](int signal) {
      std::ignore = write(STDERR_FILENO, words.data(), words.size());
      sigaction(signal, &usual, nullptr);
    };
    sigaction(SIGSEGV, &action, &usual);
  }
  ~LastWords() { sigaction(SIGSEGV, &usual, nullptr); }

 private:
  static inline std::string words;
  static inline struct sigaction usual{};
};

class Simulation : public ::testing::Test {
 protected:
  /// The first violation among these seeds, or an empty string.
  std::string explore(std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      const std::string replay = "; replay with HIBANA_SIMULATION_SEED=" + std::to_string(seed);
      const LastWords if_it_crashes("the engine crashed" + replay + "\n");
      std::string violation;
      try {
        World(seed, rig).run();
      } catch (const Violation& found) {
        violation = found.what;
      } catch (const std::exception& error) {
        violation = std::string("the engine threw ") + error.what();
      }
      std::filesystem::remove_all(rig.checkpoint_folder);
      if (!violation.empty()) return violation + replay;
    }
    return "";
  }

  /// Expects no violation, and each of these things to have come about often.
  void explore_all(std::initializer_list<const char*> covered) {
    if (const char* seed = std::getenv("HIBANA_SIMULATION_SEED")) {
      rig.trace = true;
      EXPECT_EQ(explore(std::stoull(seed), 1), "");
      return;
    }
    const char* wanted = std::getenv("HIBANA_SIMULATION_SCHEDULES");
    const int schedules = wanted != nullptr ? std::stoi(wanted) : 10'000;
    ASSERT_EQ(explore(0, schedules), "");
    for (const char* what : covered) {
      EXPECT_GT(rig.coverage[what], schedules / 500) << what;
      RecordProperty(what, rig.coverage[what]);
    }
  }

  std::string explore_with(Tampering tampering) {
    rig.tampering = std::move(tampering);
    return explore(0, 2000);
  }

  template <class Dropped>
  static Tampering dropping() {
    return {.commands = [](Commands& commands) {
      std::erase_if(commands, [](const Command& next) {
        const auto* send = std::get_if<command::Send>(&next);
        return send != nullptr && std::holds_alternative<Dropped>(send->order);
      });
    }};
  }

  testing::ScratchFolder folder;
  Rig rig{.checkpoint_folder = folder.path("checkpoints")};
};

TEST_F(Simulation, EveryScheduleGivesTheRightOutcomeWithNoHangOrLeak) {
  explore_all({"success", "cancellation", "the earliest error", "a checksum's refusal",
               "concurrent jobs", "lineages cut", "unpersists", "crashes", "deaths noticed",
               "freezes noticed", "failed starts", "reports from executors given up",
               "missed caches", "cancelled tasks", "copies and retries", "resumed loops"});
}

TEST_F(Simulation, ExecutorsComeAndGoWithNoWorkDoneTwice) {
  rig.elastic = true;
  explore_all({"departures", "requests withdrawn", "caches handed over", "shuffles handed over",
               "results handed over", "hand-overs called off", "losses in a hand-over",
               "reads from an executor that is leaving", "loops that spread"});
}

TEST_F(Simulation, ASeedReplaysMoveForMove) {
  const auto digest_of = [&](std::uint64_t first) {
    rig.digest = 0;
    explore(first, 200);
    return rig.digest;
  };
  EXPECT_EQ(digest_of(0), digest_of(0));
  EXPECT_NE(digest_of(0), digest_of(1));
}

TEST_F(Simulation, CatchesBlocksThatAreNeverReleased) {
  EXPECT_THAT(explore_with(dropping<ReleaseBlocks>()), HasSubstr("has leaked"));
}

TEST_F(Simulation, CatchesALoopWhoseSurvivorsAreNotStopped) {
  EXPECT_THAT(explore_with(dropping<AbortLoop>()), HasSubstr("hangs"));
}

TEST_F(Simulation, CatchesChecksumsThatAreNotCompared) {
  const auto blank = [](Report& report) {
    if (auto* task = std::get_if<TaskReport>(&report)) task->result.checksum = 0;
  };
  EXPECT_THAT(explore_with({.report = blank}), HasSubstr("wrong rows"));
}

TEST_F(Simulation, CatchesARepeatedPageThatIsTakenAsNew) {
  const auto renumber = [last = ResultPage()](Report& report) mutable {
    auto* page = std::get_if<ResultPage>(&report);
    if (page == nullptr) return;
    if (page->task == last.task && page->index == last.index) ++page->index;
    last = {.task = page->task, .index = page->index};
  };
  EXPECT_THAT(explore_with({.report = renumber}), HasSubstr("wrong rows"));
}

TEST_F(Simulation, CatchesARepeatedFrameThatIsTakenAsNew) {
  const auto renumber = [last = Frame()](Frame& frame) mutable {
    const auto key = [](const Frame& of) { return std::tuple(of.epoch, of.from, of.round); };
    const bool repeated = frame.letters.size() == 2 && key(frame) == key(last);
    last = {.epoch = frame.epoch, .from = frame.from, .round = frame.round};
    if (repeated) frame.round += 2;
  };
  EXPECT_NE(explore_with({.frame = renumber}), "");
}

TEST_F(Simulation, CatchesACheckpointThatIsNeverDeleted) {
  const auto keep = [](Commands& commands) {
    std::erase_if(commands, [](const Command& next) {
      return std::holds_alternative<command::DeleteCheckpoint>(next);
    });
  };
  EXPECT_THAT(explore_with({.commands = keep}), HasSubstr("a checkpoint has leaked"));
}

TEST_F(Simulation, CatchesAFailureThatIsTakenForSuccess) {
  const auto hide = [](Report& report) {
    auto* task = std::get_if<TaskReport>(&report);
    if (task != nullptr && task->failure && task->failure->kind == Failure::Kind::evicted) {
      task->failure.reset();
    }
  };
  EXPECT_THAT(explore_with({.report = hide}), HasSubstr("wrong"));
}

}  // namespace
}  // namespace hibana::simulation
