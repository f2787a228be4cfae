// The folder of a saved network, which holds a saved graph.

#include "atlas_uses.hpp"
#include "formats/saved.hpp"
#include "hibana/graph/network.hpp"
#include "streams.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using namespace graph;

void ask(const Network& network) {
  const auto [start, end] = std::visit(
      [](const auto& graph) {
        const auto last = static_cast<VertexId>(graph.summary().vertices - 1);
        const std::vector<Id> ends = graph.names({0, last});
        return std::pair(ends[0], ends[1]);
      },
      network.graph());
  (void)network.distances(start).count();
  expect(!network.route(start, end).cost.str().empty());
}

void run(std::string_view input) {
  const std::string folder = lay_out(seal_streams(unpack(input)));
  const TextSource text = plan_text(folder);
  if (is_saved(text) && is_slow_to_declare(open_saved(text).facts.declared_vertices)) return;
  Uses use;
  Notices notices;
  use([&] { use_atlas(load_atlas(folder, {}, notices)); });
  // With another count than was saved, the graph is built again from its parts.
  for (const int partitions : {2, 1}) {
    use([&] { ask(Network::load(context(), folder, {.partitions = partitions})); });
  }
  use.finish();
}

std::vector<std::string> make_seeds() {
  std::vector seeds{bare_streams(project_path("tests/graph/stored/version-1/network"))};
  for (const char* text :
       {"from,to\n1,2\n2,3\n3,4\n", "from,to,cost\na,b,5000000000\nb,c,1\nc,7,2\n",
        "from,to,cost\na,b,1e-20\nb,c,1e20\n", "p sp 4 2\na 1 2 3\na 2 1 3\n",
        "graph [ node [ id 1 label a ] node [ id 2 label b ] edge [ source 1 target 2 ] ]"}) {
    const std::string folder = lay_out({{"links", text}});
    NetworkOptions options{.partitions = 2};
    if (text[0] == 'f') options.direction = Direction::undirected;
    save_network(context(), folder + "links", folder + "saved", options);
    seeds.push_back(bare_streams(folder + "saved"));
  }
  return seeds;
}

}  // namespace

const Target saved_network{"saved_network", run, make_seeds};

}  // namespace hibana::fuzz
