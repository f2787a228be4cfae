#include <gmock/gmock.h>

#include "hibana/graph/atlas/load.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::input_error_of;

class AtlasFiles : public ::testing::Test {
 protected:
  Atlas load(const std::string& text,
             const AtlasOptions& options = {.direction = Direction::directed}) {
    return load_atlas(folder.write("g", text), options, notices);
  }

  std::vector<std::string> demands(const std::string& text) {
    const Atlas atlas =
        load("NODES 3\nlabel x y\nc 0 0\nb 0 0\na 0 0\nEDGES 0\n", {.weight = "hops"});
    std::vector<std::string> found;
    for (const Demand& demand : load_demands(folder.write("d", text), atlas, notices)) {
      found.push_back(atlas.name(demand.from).str() + atlas.name(demand.to).str() +
                      std::to_string(demand.volume));
    }
    return found;
  }

  testing::ScratchFolder folder;
  Notices notices;
};

TEST_F(AtlasFiles, TablesGiveCapacitiesAndGroups) {
  const Atlas atlas = load("SRLG,to,from,Capacity\nx|y,b,a,2.5\n,c,b,\ny,9000000000,7,1e3\n");
  EXPECT_EQ(atlas.links[0].capacity, 2.5);
  EXPECT_EQ(atlas.links[1].capacity, 0);
  EXPECT_EQ(atlas.name(atlas.arcs[2].to).str(), "9000000000");
  EXPECT_EQ(atlas.groups.at(1).name, "y");
  EXPECT_THAT(atlas.groups[1].links, ElementsAre(0, 2));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("every link costs 1")));
}

TEST_F(AtlasFiles, ABadCapacityIsAnErrorOnlyWhereCapacitiesAreRead) {
  const std::string text = "from,to,capacity\na,b,1\nb,a,10G\n";
  EXPECT_THAT(input_error_of([&] { load(text); }), HasSubstr("g:3: capacity \"10G\" is not"));
  EXPECT_EQ(load(text, {.capacities = false}).links.size(), 2U);
}

TEST_F(AtlasFiles, ATableThatCouldMeanEitherDirectionIsRefused) {
  EXPECT_THAT(input_error_of([&] { load("a,b\nb,c\n", {}); }), HasSubstr("--undirected"));
}

TEST_F(AtlasFiles, CostsThatCannotAllFitAreRoundedWithANotice) {
  const Atlas atlas = load("1 2 1e15\n2 3 0.0005\n3 4 -0.0014\n");
  EXPECT_EQ(atlas.decimal(atlas.arcs[1].cost).str(), "0.001");
  EXPECT_EQ(atlas.decimal(atlas.arcs[2].cost).str(), "-0.001");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("rounded to a multiple of 0.001")));
  const Atlas huge = load("1 2 9e29\n2 3 9e29\n");
  EXPECT_EQ(huge.decimal(huge.arcs[0].cost + huge.arcs[1].cost).to_double(), 18e29);
}

TEST_F(AtlasFiles, EveryFormatOfDemandsGivesTheSameList) {
  for (const char* text : {
           "volume,from,to\n1.5,c,a\n0,1,c\n",
           "DEMANDS 2\nlabel src dest bw\nd0 0 2 1.5\nd1 1 0 0\n",
           "<TOTAL OD FLOW> 1.5\n<END OF METADATA>\nOrigin 0\n 2:1.5;\nOrigin 1\n0 : 0.0\n",
           "?SNDlib native\nDEMANDS (\n x ( c a ) 1 1.5 UNLIMITED\n y ( b c ) 1 0 3 # z\n)\n",
           R"({"graph": {"demands": {"0": {"2": 1.5}, "1": {"0": 0}}}})",
           ("<network><demands><demand><source>c</source><target>a</target><demandValue> 1.5 "
            "</demandValue></demand><demand><source>b</source><target>c</target><demandValue>0"
            "</demandValue></demand></demands></network>"),
       }) {
    EXPECT_THAT(demands(text), ElementsAre("ca1.500000", "bc0.000000")) << text;
  }
  EXPECT_THAT(notices, ElementsAre());
}

TEST_F(AtlasFiles, BadDemandsGetTheirPlaceAndCause) {
  const auto error = [&](const char* text) { return input_error_of([&] { demands(text); }); };
  EXPECT_THAT(error("from,to,volume\na,b,1\na,q,1\n"), HasSubstr("there is no vertex \"q\""));
  EXPECT_THAT(error("from,to,volume\na,b,-1\n"), HasSubstr("d:2: volume \"-1\" is negative"));
  EXPECT_THAT(error("DEMANDS 2\nd0 0 2 1\n"),
              HasSubstr("d:1: declares 2 rows, but the file has 1"));
  EXPECT_THAT(error("graph [ ]"), HasSubstr("holds no demands"));
  demands("<TOTAL OD FLOW> 9\nOrigin 0\n2 : 1;\n");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("d:1: declares 9 trips")));
}

}  // namespace
}  // namespace hibana::graph
