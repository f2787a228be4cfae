#include "hibana/graph/network.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "hibana/graph/network/survey.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::input_error_of;

class Networks : public testing::OnEveryMaster {
 protected:
  Network load(const std::string& text,
               NetworkOptions options = {.direction = Direction::directed}) {
    return Network::load(context, folder.write("g.txt", text), options);
  }

  testing::ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Networks, testing::every_master());

/// A chain from 0 whose links cost 1, but for the first and the last.
std::string chain(int links, const std::string& first, const std::string& last) {
  std::string text;
  for (int v = 0; v < links; ++v) {
    const std::string cost = v == 0 ? first : v == links - 1 ? last : "1";
    text += std::to_string(v) + " " + std::to_string(v + 1) + " " + cost + "\n";
  }
  return text;
}

TEST_P(Networks, CostsTakeTheNarrowestExactTypeOnAnyLayout) {
  struct Case {
    std::string first, last, total;
    std::size_t type;
  };
  for (const Case& costs :
       {Case{"1.000", "4294967295", "4295037294", 1}, Case{"0.5", "0.125", "69998.625", 1},
        Case{"0.1", "429496730", "429566728.1", 2},
        Case{"0.5", "100000000000000", "100000000069998.5", 3},
        Case{"0.5", "0.25000000000000000000001", "69998.75", 3}}) {
    for (const int partitions : {1, 3}) {
      const Network network = load(chain(70'000, costs.first, costs.last),
                                   {.direction = Direction::directed, .partitions = partitions});
      EXPECT_EQ(network.graph().index(), costs.type) << costs.last;
      const Arrivals last = network.distances(0).collect().back().values;
      EXPECT_EQ(last.cost(last.costs.size() - 1).str(), costs.total);
    }
  }
}

TEST_P(Networks, ARouteHasItsVerticesLinksAndCost) {
  const Network network = load("from,to,cost,link\na,b,0.1,\nb,c,0.2,007\nd,a,1,x\n");
  const NetworkRoute route = network.route("a", "c");
  EXPECT_EQ(route.cost.str(), "0.3");
  EXPECT_EQ(route.cost.to_double(), 0.3);
  EXPECT_THAT(route.vertices, ElementsAre("a", "b", "c"));
  EXPECT_THAT(route.links, ElementsAre("1", "007"));
  EXPECT_EQ(network.route("a", "d").cost.str(), "inf");
}

TEST_P(Networks, ComponentsIgnoreDirection) {
  for (const std::string text : {"b a\nb c\nd d\n", "a b\nb a\nc b\nb c\nd d\n"}) {
    std::string firsts;
    for (const auto& part : load(text, {}).components().collect()) {
      for (std::size_t row = 0; row < part.size(); ++row) part.values[row].append_to(firsts);
    }
    EXPECT_EQ(firsts, "aaad");
  }
}

TEST_P(Networks, HalfOfTheRowsNeedAReverseInLargeFilesToo) {
  for (const auto& [one_way, directed] :
       {std::pair{1'000, true}, {10'000, true}, {10'001, false}, {40'000, false}}) {
    std::string text = chain(5'000 + one_way, "1", "1");
    for (int v = 0; v < 5'000; ++v)
      text += std::to_string(v + 1) + " " + std::to_string(v) + " 1\n";
    const Network network = load(text, {.partitions = 3});
    EXPECT_THAT(input_error_of([&] { (void)network.route(0, 1); }),
                HasSubstr(directed ? "no error" : "--undirected"))
        << one_way;
  }
}

TEST_P(Networks, ASurveyAgreesWithCountingByHand) {
  std::mt19937 random(1);
  std::multiset<std::pair<unsigned, unsigned>> rows;
  std::string text;
  for (int i = 0; i < 500; ++i) {
    const auto [from, to] = *rows.insert({random() % 30, random() % 30});
    text += "v" + std::to_string(from) + ",v" + std::to_string(to) + "\n";
  }
  LinkSurvey expected;
  std::set<std::pair<unsigned, unsigned>> seen;
  for (const auto& [from, to] : rows) {
    expected.loops += from == to ? 1 : 0;
    expected.with_reverse += from != to && rows.contains({to, from}) ? 1 : 0;
    expected.parallel += from != to && !seen.insert({from, to}).second ? 1 : 0;
  }
  const LinkSurvey survey = survey_links(context, folder.write("g.csv", text), {.partitions = 3});
  EXPECT_EQ(survey.links, 500U);
  EXPECT_EQ(survey.loops, expected.loops);
  EXPECT_EQ(survey.with_reverse, expected.with_reverse);
  EXPECT_EQ(survey.parallel, expected.parallel);
}

TEST_P(Networks, VerticesCalledCAndPMakeNoDimacsFile) {
  EXPECT_EQ(load("c p 1\np sp 2\n").route("c", "sp").cost.str(), "3");
}

}  // namespace
}  // namespace hibana::graph
