#include "hibana/errors.hpp"
#include "index/metric.hpp"

namespace hibana::graph {

using cch::Hierarchy;
using cch::IndexData;
using cch::Metric;

void IndexData::check(VertexId vertex) const {
  if (vertex < atlas.vertex_count()) return;
  throw InputError(atlas.source + ": there is no vertex at position " + std::to_string(vertex) +
                   "; find one by its name with Atlas::require");
}

RouteIndex::RouteIndex(IndexData data) : data_(std::make_shared<IndexData>(std::move(data))) {}

RouteIndex RouteIndex::build(Atlas atlas, const IndexOptions& options) {
  auto hierarchy = std::make_shared<const Hierarchy>(cch::contract(atlas, options));
  Metric metric = weigh(*hierarchy, atlas);
  return RouteIndex({std::move(atlas), std::move(hierarchy), std::move(metric)});
}

RouteIndex RouteIndex::customize(Atlas changed) const {
  // Names do not matter: `weigh` checks that the hierarchy has each link.
  if (changed.zones != atlas().zones) {
    throw InputError(changed.source + ": the vertices or zones are not those of " + atlas().source +
                     "; build a new index");
  }
  Metric metric = weigh(*data_->hierarchy, changed);
  return RouteIndex({std::move(changed), data_->hierarchy, std::move(metric)});
}

const Atlas& RouteIndex::atlas() const { return data_->atlas; }

IndexSummary RouteIndex::summary() const { return data_->hierarchy->summary; }

}  // namespace hibana::graph

namespace hibana {

void Codec<graph::RouteIndex>::encode(Writer& out, const graph::RouteIndex& index) {
  hibana::encode(out, index.data());
}

graph::RouteIndex Codec<graph::RouteIndex>::decode(Reader& in) {
  return graph::RouteIndex(hibana::decode<graph::cch::IndexData>(in));
}

}  // namespace hibana
