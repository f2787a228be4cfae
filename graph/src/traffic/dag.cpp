#include "traffic/dag.hpp"

namespace hibana::graph::traffic {

Dag& DagBuilder::build(VertexId destination) {
  const Atlas& atlas = study_->atlas;
  search_.run(destination, {.backward = true});
  dag_.destination = destination;
  dag_.nodes.assign(std::size_t{atlas.vertex_count()} + 1, {});
  for (const VertexId vertex : search_.settled()) {
    dag_.nodes[vertex].cost = search_.cost(vertex);
    dag_.nodes[vertex].hops = search_.hops(vertex) * study_->hop;
  }

  dag_.next_hops.clear();
  for (VertexId vertex = 0; vertex < atlas.vertex_count(); ++vertex) {
    for (const Step& step : atlas.out[vertex]) {
      if (leads_on(dag_.distance(vertex), step.cost, dag_.distance(step.vertex)) &&
          dag_.admits(atlas, step.vertex)) {
        dag_.next_hops.push_back({step.vertex, step.arc});
      }
    }
    dag_.nodes[vertex + 1].first = static_cast<std::uint32_t>(dag_.next_hops.size());
  }
  return dag_;
}

}  // namespace hibana::graph::traffic
