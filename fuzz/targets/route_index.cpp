// The folder of a route index.

#include "atlas_uses.hpp"
#include "hibana/graph/atlas/draft.hpp"
#include "index/columns.hpp"
#include "streams.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using namespace graph;

void ask(const RouteIndex& index) {
  const VertexId count = index.atlas().vertex_count();
  if (count == 0) return;
  const std::vector<VertexId> ends{0, count / 2, count - 1};
  const cch::Columns columns = cch::select_columns(index.data(), ends);
  (void)cch::sweep_block(index.data(), columns, ends, ends, unreachable);
  IndexQuery query(index);
  for (const VertexId start : ends) {
    for (const VertexId end : ends) {
      const auto route = query.route(start, end);
      expect((route ? route->cost : unreachable) == query.cost(start, end));
    }
  }
}

void run(std::string_view input) {
  const std::string folder = lay_out(seal_streams(unpack(input)));
  const RouteIndex index = RouteIndex::open(folder, {.labels = input.size() % 4 != 0});
  Uses use;
  use([&] { ask(index); });
  use([&] { ask(index.customize(index.atlas())); });
  use([&] { use_atlas(index.atlas()); });
  use.finish();
}

std::string stored(const Atlas& atlas) {
  const std::string folder = lay_out({});
  RouteIndex::build(atlas, {.threads = 1}).save(folder);
  return bare_streams(folder);
}

std::vector<std::string> make_seeds() {
  std::vector<LinkSpec> ring;  // Long enough to have labels.
  for (int vertex = 0; vertex < 70; ++vertex) ring.push_back({vertex, (vertex + 1) % 70, {3}});
  const std::string sample = project_path("tests/graph/index/version-1");
  return {pack(read_folder(sample)), bare_streams(sample), stored(make_atlas(ring)),
          stored(make_atlas({{"a", "b", {1LL << 40}, "far", 9, "duct"}, {"b", "c", {25, 1}}},
                            {.direction = Direction::undirected, .zones = {"a"}}))};
}

}  // namespace

const Target route_index{"route_index", run, make_seeds};

}  // namespace hibana::fuzz
