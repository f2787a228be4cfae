#include "standalone/allocator.hpp"

#include <gmock/gmock.h>

namespace hibana::detail::standalone {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

constexpr Share one_core{1, mebibyte};

/// A master that has two workers of two cores, and the last verdict that each peer has had.
class Master {
 public:
  Master() {
    offer(101, "a");
    offer(102, "b");
  }

  void offer(Peer peer, const std::string& worker, std::map<SlotId, Share> taken = {}) {
    take(allocator.offered(peer, {worker, {2, 2 * mebibyte}, std::move(taken)}));
  }
  void listen() { take(allocator.clock_ticked(Allocator::listening_seconds)); }
  void claim(Peer peer, const Claim& claim) { take(allocator.claimed(peer, claim)); }
  void hang_up(Peer peer) { take(allocator.hung_up(peer)); }
  void take(const Reaction& reaction) {
    for (const auto& [peer, message] : reaction.messages) told[peer] = std::get<Verdict>(message);
  }

  Allocator allocator;
  std::map<Peer, Verdict> told;
};

Claim wanting(int rank, int executors) {
  Claim claim{.id = std::to_string(rank), .rank = rank};
  for (int slot = 1; slot <= executors; ++slot) claim.slots[slot] = {one_core};
  return claim;
}

Claim holding(int rank, const std::vector<std::string>& workers) {
  Claim claim{.id = std::to_string(rank), .rank = rank, .started = true};
  for (int slot = 1; const auto& worker : workers) claim.slots[slot++] = {one_core, worker};
  return claim;
}

Claim with_driver(Claim claim, const std::string& home) {
  claim.home = home;
  claim.slots[driver_slot] = {one_core};
  return claim;
}

Claim child_of(const Claim& parent, int executors) {
  Claim claim = wanting(static_cast<int>(parent.rank), executors);
  claim.id += "'s";
  claim.parent = parent.id;
  return claim;
}

class Leader : public ::testing::Test, public Master {
 protected:
  Leader() { listen(); }
};

TEST_F(Leader, SpreadsExecutorsOverTheWorkers) {
  claim(1, wanting(1, 3));
  EXPECT_THAT(told[1].places, ElementsAre(Pair(1, "a"), Pair(2, "b"), Pair(3, "a")));
}

TEST_F(Leader, LetsNoSmallApplicationPassOneThatWaits) {
  claim(1, wanting(1, 3));
  claim(2, wanting(2, 4));
  claim(3, wanting(3, 1));
  EXPECT_THAT(told[2].places, IsEmpty());
  EXPECT_THAT(told[3].wait, HasSubstr("behind 1 other"));
  hang_up(1);
  EXPECT_EQ(told[2].places.size(), 4);
  EXPECT_THAT(told[3].places, IsEmpty());
}

TEST_F(Leader, KeepsRoomTakenUntilTheWorkerHasFreedIt) {
  offer(101, "a", {{{"gone", 1}, one_core}});
  claim(1, wanting(1, 4));
  EXPECT_THAT(told[1].places, IsEmpty());
  offer(101, "a");
  EXPECT_EQ(told[1].places.size(), 4);
}

TEST_F(Leader, GivesAReplacementRoomBeforeThoseThatWait) {
  claim(1, holding(1, {"a", "a", "b", "b"}));
  claim(2, wanting(2, 1));
  Claim replacing = holding(1, {"a", "a", "b", "b", ""});
  replacing.slots.erase(1);
  claim(1, replacing);
  EXPECT_EQ(told[1].places.at(5), "a");
  EXPECT_THAT(told[2].places, IsEmpty());
}

TEST_F(Leader, PassesOverAnApplicationWhoseWorkersHaveGone) {
  hang_up(102);
  claim(1, wanting(1, 4));
  claim(2, wanting(2, 1));
  EXPECT_THAT(told[1].wait, HasSubstr("have gone"));
  EXPECT_EQ(told[2].places.size(), 1);
}

TEST_F(Leader, KeepsAWorkerThatCalledAgainWhenItsOldCallEnds) {
  offer(103, "b");
  hang_up(102);
  claim(1, wanting(1, 4));
  EXPECT_EQ(told[1].places.size(), 4);
}

TEST_F(Leader, StartsADriverOnlyWithRoomForItsExecutors) {
  const Claim first = with_driver(wanting(1, 2), "b");
  claim(1, first);
  claim(2, with_driver(wanting(2, 1), "a"));
  EXPECT_EQ(told[1].places.at(driver_slot), "b");
  EXPECT_THAT(told[2].places, IsEmpty());
  claim(3, child_of(first, 2));
  EXPECT_TRUE(told[1].handed_over);
  EXPECT_EQ(told[3].places.size(), 2);
  EXPECT_THAT(told[2].places, IsEmpty());
}

TEST_F(Leader, LetsADriverPassOneThatWaitsForItsRoom) {
  const Claim greedy = with_driver(wanting(1, 1), "a");
  const Claim modest = with_driver(wanting(2, 1), "b");
  claim(1, greedy);
  claim(2, modest);
  claim(3, child_of(greedy, 3));
  claim(4, child_of(modest, 1));
  EXPECT_EQ(told[4].places.size(), 1);
  hang_up(4);
  hang_up(2);
  EXPECT_EQ(told[3].places.size(), 3);
}

TEST(NewMaster, HearsEveryoneBeforeItDecides) {
  Master master;
  master.claim(1, wanting(3, 2));
  master.claim(2, wanting(2, 2));
  master.claim(3, holding(1, {"a", "a"}));
  EXPECT_THAT(master.told, IsEmpty());
  master.listen();
  EXPECT_THAT(master.told[2].places, ElementsAre(Pair(1, "b"), Pair(2, "b")));
  EXPECT_THAT(master.told[1].places, IsEmpty());
}

TEST(Standby, DecidesOnlyWhileItsMasterIsGone) {
  Master standby;
  standby.take(standby.allocator.superior_changed("first", true));
  standby.listen();
  standby.claim(1, wanting(1, 1));
  EXPECT_THAT(standby.told, IsEmpty());
  standby.take(standby.allocator.superior_changed("first", false));
  EXPECT_EQ(standby.told[1].places.size(), 1);
  standby.take(standby.allocator.superior_changed("first", true));
  standby.claim(2, wanting(2, 1));
  EXPECT_FALSE(standby.told.contains(2));
}

TEST_F(Leader, TakesAnApplicationsWordOverItsOwnVerdict) {
  claim(1, wanting(1, 2));
  claim(1, holding(1, {"b", "b"}));  // As another master has told it.
  claim(2, wanting(2, 2));
  EXPECT_THAT(told[2].places, ElementsAre(Pair(1, "a"), Pair(2, "a")));
}

}  // namespace
}  // namespace hibana::detail::standalone
