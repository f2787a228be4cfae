#include "hibana/graph/traffic.hpp"

#include <cmath>
#include <set>

#include "graph/traffic/oracle.hpp"
#include "support/masters.hpp"

namespace hibana::testing {
namespace {

using namespace graph;

class Traffic : public OnEveryMaster {
 protected:
  /// Jobs take longer on executors, which run the same code.
  static unsigned seeds(unsigned on_threads) {
    return GetParam().starts_with("local[") ? on_threads : on_threads / 10;
  }
};
INSTANTIATE_TEST_SUITE_P(, Traffic, every_master());

double or_none(double utilization) { return std::isnan(utilization) ? -1 : utilization; }

TEST_P(Traffic, LoadsAndCostsAgreeWithWalkingEveryRoute) {
  for (unsigned seed = 0; seed < seeds(300); ++seed) {
    SCOPED_TRACE(seed);
    const RandomStudy study = random_study(seed, 10);
    const Atlas atlas = study.atlas();
    const Loads loads = route_demands(context, atlas, study.demands);

    std::vector<double> expected(atlas.arcs.size());
    double unrouted = 0;
    for (std::size_t index = 0; index < study.demands.size(); ++index) {
      const auto [from, to, volume] = study.demands[index];
      const auto [cost, fractions] = walk(atlas, from, to);
      ASSERT_EQ(loads.costs[index], cost);
      if (cost == unreachable) unrouted += volume;
      for (ArcId arc = 0; arc < expected.size(); ++arc) expected[arc] += volume * fractions[arc];
    }
    ASSERT_NEAR(loads.unrouted, unrouted, 1e-12);
    for (ArcId arc = 0; arc < expected.size(); ++arc) {
      const double capacity = study.links[atlas.arcs[arc].link].capacity;
      ASSERT_NEAR(loads.arcs[arc].load, expected[arc], 1e-12);
      ASSERT_NEAR(or_none(loads.arcs[arc].utilization),
                  capacity > 0 ? expected[arc] / capacity : -1, 1e-12);
    }
  }
}

TEST_P(Traffic, DemandsThroughALinkAgreeWithWalkingEveryRoute) {
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    SCOPED_TRACE(seed);
    const RandomStudy study = random_study(seed, 8);
    const Atlas atlas = study.atlas();
    const LinkId link = seed % study.links.size();
    const auto shares = demands_through(context, atlas, study.demands, {&link, 1});

    auto found = shares.begin();
    for (std::size_t index = 0; index < study.demands.size(); ++index) {
      const auto [from, to, volume] = study.demands[index];
      const auto fractions = walk(atlas, from, to).fractions;
      double load = 0;
      for (ArcId arc = 0; arc < fractions.size(); ++arc) {
        if (atlas.arcs[arc].link == link) load += volume * fractions[arc];
      }
      if (load == 0) continue;
      ASSERT_NE(found, shares.end());
      ASSERT_EQ(found->demand, index);
      ASSERT_NEAR(found++->load, load, 1e-12);
    }
    ASSERT_EQ(found, shares.end());
  }
}

void expect_sweep_as_from_scratch(Context& context, const RandomStudy& study, int depth) {
  Context alone{Settings{.master = "local[1]"}};
  const Atlas atlas = study.atlas();
  const Sweep sweep = sweep_failures(context, atlas, study.demands,
                                     {.vertices = true, .groups = true, .depth = depth});
  std::set<LinkId> cables;
  for (const Link& link : atlas.links) cables.insert(link.cable);
  const std::size_t risks = cables.size() + atlas.vertex_count() + atlas.groups.size();
  ASSERT_EQ(sweep.failures.size(), depth == 1 ? risks : risks * (risks + 1) / 2);

  std::vector<WorstLoad> worst;
  for (const auto [load, utilization] : route_demands(alone, atlas, study.demands).arcs) {
    worst.push_back({load, utilization, no_failure});
  }
  for (std::uint32_t index = 0; index < sweep.failures.size(); ++index) {
    const Failure& failure = sweep.failures[index];
    std::vector<std::string> names{sweep.risks[failure.first].name};
    if (failure.second != no_risk) names.push_back(sweep.risks[failure.second].name);
    Atlas broken = atlas;
    broken.close(names);
    const Loads loads = route_demands(alone, broken, study.demands);

    double highest = -1;
    for (ArcId arc = 0; arc < worst.size(); ++arc) {
      const auto [load, utilization] = loads.arcs[arc];
      highest = std::max(highest, or_none(utilization));
      if (load > worst[arc].load) worst[arc] = {load, utilization, index};
    }
    ASSERT_EQ(or_none(failure.max_utilization), highest) << sweep.name(failure);
    ASSERT_EQ(failure.unrouted, loads.unrouted) << sweep.name(failure);
  }
  for (ArcId arc = 0; arc < worst.size(); ++arc) {
    ASSERT_EQ(sweep.worst[arc].load, worst[arc].load);
    ASSERT_EQ(or_none(sweep.worst[arc].utilization), or_none(worst[arc].utilization));
    ASSERT_EQ(sweep.worst[arc].failure, worst[arc].failure);
  }
}

TEST_P(Traffic, SingleFailuresGiveExactlyWhatRoutingFromScratchDoes) {
  for (unsigned seed = 0; seed < seeds(120) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_sweep_as_from_scratch(context, random_study(seed, 30), 1);
  }
}

TEST_P(Traffic, PairsOfFailuresGiveExactlyWhatRoutingFromScratchDoes) {
  for (unsigned seed = 0; seed < seeds(40) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_sweep_as_from_scratch(context, random_study(seed, 8), 2);
  }
}

/// The cost of a demand in hundredths, and the links that it uses with the vertex each leaves.
auto way_of(const Atlas& atlas, const Demand& demand) {
  const auto [cost, fractions] = walk(atlas, demand.from, demand.to);
  std::set<std::pair<std::string, VertexId>> links;
  for (ArcId arc = 0; arc < fractions.size(); ++arc) {
    if (fractions[arc] == 0) continue;
    links.emplace(atlas.link_name(atlas.arcs[arc].link), atlas.arcs[arc].from);
  }
  return std::pair(cost == unreachable ? cost : cost * powers_of_ten[2 - atlas.scale], links);
}

TEST_P(Traffic, ADemandHasMovedIfItsLinksOrItsCostDiffer) {
  for (unsigned seed = 0; seed < seeds(150); ++seed) {
    SCOPED_TRACE(seed);
    RandomStudy study = random_study(seed, 9);
    const Atlas before = study.atlas();
    study.links.erase(study.links.begin());
    study.links.back().cost = {seed % 5 * 5, 2};
    study.links.push_back({.from = 0, .to = 1, .cost = {2, 1}, .name = "new"});
    std::ranges::reverse(study.links);
    const Atlas after = study.atlas();

    std::vector<NamedDemand> demands;
    std::vector<std::size_t> moved;
    for (const Demand& demand : study.demands) {
      if (way_of(before, demand) != way_of(after, demand)) moved.push_back(demands.size());
      demands.push_back({demand.from, demand.to, demand.volume});
    }
    ASSERT_EQ(compare(context, before, after, demands).moved, moved);
  }
}

TEST(TrafficInput, DemandsThatMakeNoSenseAreRefused) {
  Context context{Settings{.master = "local[1]"}};
  const Atlas atlas = make_atlas({{"a", "b"}});
  for (const Demand& bad :
       {Demand{0, 2, 1}, Demand{0, 1, -1}, Demand{0, 1, std::nan("")}, Demand{0, 1, HUGE_VAL}}) {
    EXPECT_THROW((void)route_demands(context, atlas, {&bad, 1}), InputError);
  }
}

}  // namespace
}  // namespace hibana::testing
