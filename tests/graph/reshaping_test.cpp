// The operators that change vertices or links, against a plain model, on seeded random multigraphs.

#include <gmock/gmock.h>

#include "graph/graph_model.hpp"
#include "hibana/graph/components.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::graph {
namespace {

using ::testing::HasSubstr;
using Reshaping = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, Reshaping, testing::every_master());

TEST_P(Reshaping, SubgraphsAndMasksKeepLinkIds) {
  for_models(context, [&](const Model& model, const ModelGraph& graph) {
    const auto cut = [&](int k) {
      return graph.subgraph([](IdView id, Number v, int n) { return (digest(id) + v) % n != 0; },
                            [](const View& t, int n) { return (t.link + t.to_value) % n != 0; }, k);
    };
    for (const int k : {1, 4}) {  // 1 leaves nothing.
      const Model part = model.only(
          [&](const Id& id) { return (digest(id.view()) + model.vertices.at(id)) % k != 0; },
          [&](const auto& link) { return (link.link + model.vertices.at(link.to)) % k != 0; });
      const ModelGraph sub = cut(k);
      part.expect(sub);
      const ModelGraph moved = sub.repartition(3);
      part.expect(moved);
      part.expect(graph.mask(moved));
      const auto has_ends = [&](const auto& link) {
        return std::ranges::any_of(
            part.links, [&](auto& kept) { return model.joins(link, kept.from, kept.to); });
      };
      model.only([&](const Id& id) { return part.vertices.contains(id); }, has_ends)
          .expect(graph.mask(moved, MatchBy::ends));
      EXPECT_EQ(components(sub).vertices().collect(),
                components(part.load(context, 2)).vertices().collect());
    }
    model.only([](auto&) { return true; }, [](auto& link) { return link.from != link.to; })
        .expect(graph.remove_loops());
  });
}

TEST_P(Reshaping, MaskRefusesTheLinkIdsOfAnUnrelatedGraph) {
  const auto graph = Model{.links = {{0, "a", "b", 1}, {1, "b", "c", 1}}}.load(context, 2);
  const auto other = Model{.links = {{0, "b", "c", 1}}}.load(context, 1);
  EXPECT_THAT(testing::input_error_of([&] { graph.mask(other).compute(); }),
              HasSubstr("link 0 joins other vertices"));
}

TEST_P(Reshaping, ReversesAndMergesParallelLinks) {
  for_models(context, [](const Model& model, const ModelGraph& graph) {
    Model turned = model;
    for (auto& link : turned.links) {
      if (model.direction == Direction::directed) std::swap(link.from, link.to);
    }
    turned.expect(graph.reverse());

    const auto merge = [](Number so_far, Number next) { return ((so_far * 3) + next) % 10007; };
    Model merged{model.direction, model.vertices};
    for (const auto& link : model.links) {
      const auto first = std::ranges::find_if(
          merged.links, [&](auto& kept) { return model.joins(kept, link.from, link.to); });
      if (first == merged.links.end()) {
        merged.links.push_back(link);
      } else {
        first->value = merge(first->value, link.value);
      }
    }
    merged.expect(graph.merge_parallel_edges(merge));
  });
}

TEST_P(Reshaping, LinksBecomeCablesAndKeepTheirIds) {
  for_models(context, [](const Model& model, const ModelGraph& graph) {
    Model cables = model.only([](auto&) { return true; }, [](auto& l) { return l.from != l.to; });
    cables.direction = Direction::undirected;
    for (auto& link : cables.links) {
      if (link.to < link.from) std::swap(link.from, link.to);
    }
    cables.expect(graph.remove_loops().undirected().zip_vertices(
        graph, [](IdView /*id*/, None /*value*/, Number other) { return other; }));
  });
}

TEST_P(Reshaping, MasksByEndsAmongMoreLinksThanOneTableHolds) {
  Model all;
  Model some;
  for (LinkId link = 0; link < 150'000; ++link) {
    all.links.push_back({link, link / 400, link % 400, 0});
    if (link % 4 != 0) some.links.push_back(all.links.back());
  }
  const auto masked = all.load(context, 2).mask(some.load(context, 3), MatchBy::ends);
  EXPECT_EQ(masked.summary().links, some.links.size());
}

}  // namespace
}  // namespace hibana::graph
