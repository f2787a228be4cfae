#include "atlas_uses.hpp"

#include "hibana/graph/routes/alternatives.hpp"
#include "target.hpp"

namespace hibana::fuzz {

using namespace graph;

void use_atlas(Atlas atlas) {
  if (atlas.vertex_count() == 0) return;
  const VertexId last = atlas.vertex_count() - 1;
  expect(atlas.require(Id(atlas.name(last))) == last);
  (void)atlas.vertices.explain("Oslo");
  if (const auto route = cheapest_route(atlas, 0, last)) {
    expect(route->vertices.size() == route->links.size() + 1);
    expect(!atlas.decimal(route->cost).str().empty());
    for (const LinkId link : route->links) (void)atlas.link_name(link);
  }
  if (!atlas.links.empty()) atlas.close(std::array{"link:" + atlas.link_name(0)});
  if (!atlas.groups.empty()) atlas.close(std::array{"group:" + atlas.groups[0].name});
}

}  // namespace hibana::fuzz
