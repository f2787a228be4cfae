#include "hibana/graph/atlas/dijkstra.hpp"

#include <algorithm>

#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

constexpr std::uint32_t children = 4;

bool before(const auto& left, const auto& right) {
  return left.key != right.key ? left.key < right.key : left.hops < right.hops;
}

bool marked(std::span<const std::uint8_t> marks, std::uint32_t index) {
  return !marks.empty() && marks[index] != 0;
}

}  // namespace

Dijkstra::Dijkstra(const Atlas& atlas)
    : atlas_(&atlas), labels_(atlas.vertex_count()), places_(atlas.vertex_count()) {}

void Dijkstra::run(std::span<const VertexId> sources, const SearchOptions& options) {
  if (atlas_->has_negative_costs && options.potentials.empty()) {
    throw InputError(atlas_->source + ": some costs are negative, and this needs costs from 0 up");
  }
  for (const VertexId vertex : settled_) labels_[vertex] = {};
  settled_.clear();
  backward_ = options.backward;
  for (const VertexId source : sources) {
    if (atlas_->closed_vertices[source] == 0) reach(source, {.cost = 0}, options);
  }
  const Adjacency& adjacency = backward_ ? atlas_->in : atlas_->out;
  while (!heap_.empty()) {
    const VertexId vertex = settled_.emplace_back(pop());
    if (vertex == options.target || (options.enough && options.enough(vertex))) break;
    const Label label = labels_[vertex];
    if (label.via != no_arc && atlas_->zones[vertex] != 0) continue;
    for (const Step& step : adjacency[vertex]) {
      const Cost cost = label.cost + step.cost;
      if (cost > labels_[step.vertex].cost || marked(options.blocked_arcs, step.arc)) continue;
      reach(step.vertex, {cost, label.hops + 1, step.arc}, options);
    }
  }
  for (const Entry& entry : heap_) labels_[entry.vertex] = {};
  heap_.clear();
}

void Dijkstra::reach(VertexId vertex, const Label& label, const SearchOptions& options) {
  Label& known = labels_[vertex];
  if (label.cost == known.cost && label.hops >= known.hops) {
    if (label.hops == known.hops) known.via = std::min(known.via, label.via);
    return;
  }
  if (marked(options.blocked_vertices, vertex)) return;
  Cost key = label.cost;
  if (!options.potentials.empty()) {
    key += backward_ ? options.potentials[vertex] : -options.potentials[vertex];
  } else if (key > options.limit) {
    return;
  }
  if (known.cost == unreachable) {
    places_[vertex] = static_cast<std::uint32_t>(heap_.size());
    heap_.emplace_back();
  }
  known = label;
  sift_up(places_[vertex], {key, label.hops, vertex});
}

void Dijkstra::sift_up(std::uint32_t place, const Entry& entry) {
  while (place > 0) {
    const std::uint32_t parent = (place - 1) / children;
    if (!before(entry, heap_[parent])) break;
    heap_[place] = heap_[parent];
    places_[heap_[place].vertex] = place;
    place = parent;
  }
  heap_[place] = entry;
  places_[entry.vertex] = place;
}

VertexId Dijkstra::pop() {
  const VertexId first = heap_.front().vertex;
  const Entry last = heap_.back();
  heap_.pop_back();
  if (heap_.empty()) return first;
  std::size_t place = 0;
  for (std::size_t child = 1; child < heap_.size(); child = (place * children) + 1) {
    const std::size_t end = std::min(child + children, heap_.size());
    for (std::size_t other = child + 1; other < end; ++other) {
      if (before(heap_[other], heap_[child])) child = other;
    }
    if (!before(heap_[child], last)) break;
    heap_[place] = heap_[child];
    places_[heap_[place].vertex] = static_cast<std::uint32_t>(place);
    place = child;
  }
  heap_[place] = last;
  places_[last.vertex] = static_cast<std::uint32_t>(place);
  return first;
}

std::vector<ArcId> Dijkstra::route(VertexId vertex) const {
  std::vector<ArcId> arcs;
  for (ArcId arc = via(vertex); arc != no_arc; arc = via(vertex)) {
    arcs.push_back(arc);
    vertex = backward_ ? atlas_->arcs[arc].to : atlas_->arcs[arc].from;
  }
  if (!backward_) std::ranges::reverse(arcs);
  return arcs;
}

}  // namespace hibana::graph
