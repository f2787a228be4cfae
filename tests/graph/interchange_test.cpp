// Graphs on disk and in Boost.Graph.

#include <gmock/gmock.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <boost/graph/strong_components.hpp>

#include "graph/graph_model.hpp"
#include "hibana/graph/boost.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using testing::input_error_of;
using Interchange = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Interchange, testing::every_master());

const Model sample{Direction::undirected,
                   {{-3, 1}, {7, 2}, {"007", 3}, {"alone", 4}},
                   {{0, -3, 7, 10}, {1, -3, 7, -20}, {2, 7, "007", 30}, {3, "007", "007", 40}}};

TEST_P(Interchange, ASavedGraphLoadsWithAnyPartitionCount) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    const testing::ScratchFolder folder;
    graph.save(folder.path("g"));
    for (const int partitions : {graph.partitions(), 2, 7})
      model.expect(ModelGraph::load(context, folder.path("g"), partitions));
  });
}

TEST_P(Interchange, TheStoredSampleOfVersion1Opens) {
  const std::string folder = HIBANA_SOURCE_DIR "/tests/graph/stored/version-1/graph";
  for (const int partitions : {2, 3}) sample.expect(ModelGraph::load(context, folder, partitions));
}

TEST_P(Interchange, TextAndFlagsAreValuesToo) {
  using Named = Graph<std::string, bool>;
  const testing::ScratchFolder folder;
  Named::from_datasets(
      context.parallelize(std::vector<std::pair<Id, std::string>>{{1, "one"}, {2, "two"}}),
      context.parallelize(std::vector<Edge<bool>>{{1, 2, true}, {2, 3, false}}))
      .save(folder.path("g"));
  const std::vector<Triplet<std::string, bool>> saved{{0, 1, 2, true, "one", "two"},
                                                      {1, 2, 3, false, "two", ""}};
  for (const int partitions : {0, 3})
    EXPECT_EQ(Named::load(context, folder.path("g"), partitions).triplets().collect(), saved);
}

TEST_P(Interchange, DamageAndOtherTypesAreRefusedByName) {
  const testing::ScratchFolder folder;
  const std::string path = folder.path("g");
  const ModelGraph graph = sample.load(context, 2);
  graph.save(path);
  graph.save(folder.path("twin"));
  EXPECT_THAT(input_error_of([&] { graph.save(path); }), HasSubstr("already exists"));
  EXPECT_THAT(input_error_of([&] {
                operators::plan_saved_graph(path, operators::graph_shape<None, double>());
              }),
              HasSubstr("graph<i64,i64>, not graph<(),f64>"));

  const auto fault = [&] {
    return input_error_of([&] { ModelGraph::load(context, path, 2).compute(); });
  };
  const std::string bytes = folder.read("g/part-00001");
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::string damaged = bytes;
    damaged[at] ^= 4;
    for (const std::string& content : {damaged, bytes.substr(0, at)}) {
      folder.write("g/part-00001", content);
      EXPECT_THAT(fault(), HasSubstr("g/part-00001: "));
    }
  }
  folder.write("g/part-00001", folder.read("twin/part-00001"));
  EXPECT_THAT(fault(), HasSubstr("was not saved with the rest"));
  fs::remove(path + "/part-00001");
  EXPECT_THAT(fault(), HasSubstr("part 1 of 2 is missing"));
}

template <class G>
void check_concepts() {
  BOOST_CONCEPT_ASSERT((boost::BidirectionalGraphConcept<G>));
  BOOST_CONCEPT_ASSERT((boost::VertexAndEdgeListGraphConcept<G>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<G>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyMatrixConcept<G>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<G, VertexId, boost::vertex_index_t>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<G, LocalEdge, boost::edge_index_t>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<G, LocalEdge, boost::edge_weight_t>));
}

struct Road {
  double length;
};
using RoadMap = LocalGraph<None, Road>;
static_assert(std::same_as<
              decltype(get(&Road::length, std::declval<const RoadMap&>(), LocalEdge())), double>);

/// Each vertex's cost and hops from the first, its component and its degree.
template <class G>
auto analyse(const G& g) {
  std::array<std::vector<Number>, 4> found;
  for (auto& column : found) column.resize(num_vertices(g));
  const auto map = [&](int column) {
    return boost::make_iterator_property_map(found[column].begin(), get(boost::vertex_index, g));
  };
  boost::dijkstra_shortest_paths(g, 0, boost::distance_map(map(0)));
  boost::breadth_first_search(
      g, 0,
      boost::visitor(boost::make_bfs_visitor(record_distances(map(1), boost::on_tree_edge()))));
  if constexpr (boost::is_directed_graph<G>::value) {
    boost::strong_components(g, map(2));
  } else {
    boost::connected_components(g, map(2));
  }
  for (VertexId v = 0; v < num_vertices(g); ++v) found[3][v] = Number(boost::degree(v, g));
  return found;
}

template <Direction Kind, class Selector>
void expect_as_in_boost(Context& context, const Model& model, const ModelGraph& graph) {
  using Theirs = boost::adjacency_list<boost::vecS, boost::vecS, Selector, Number,
                                       boost::property<boost::edge_weight_t, Number>>;
  check_concepts<LocalGraph<Number, Number, Kind>>();
  const LocalGraph<Number, Number, Kind> ours(graph);
  Theirs theirs;
  Model numbered{Kind};
  for (const auto& [id, value] : model.vertices)
    numbered.vertices[add_vertex(value, theirs)] = value;
  const auto add = [&](const Id& from, const Id& to, Number value) {
    const LinkId link = num_edges(theirs);
    add_edge(ours.require(from), ours.require(to), value, theirs);
    Model::Link row{link, ours.require(from), ours.require(to), value};
    if (Kind == Direction::undirected && row.to < row.from) std::swap(row.from, row.to);
    numbered.links.push_back(row);
  };
  for (const auto& [link, from, to, value] : model.links) {
    add(from, to, value);
    if (Kind == Direction::directed && model.direction != Kind && from != to) add(to, from, value);
  }
  EXPECT_EQ(analyse(ours), analyse(theirs));
  numbered.expect(from_boost(context, theirs));
  numbered.expect(from_boost(context, to_boost<Theirs>(graph)));
}

TEST_P(Interchange, BoostSeesALocalGraphAsItsOwnAndGraphsConvertBothWays) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    expect_as_in_boost<Direction::directed, boost::bidirectionalS>(context, model, graph);
    expect_as_in_boost<Direction::undirected, boost::undirectedS>(context, model, graph);
  });
}

}  // namespace
}  // namespace hibana::graph
