// A failure only lengthens routes. So in each DAG that had traffic on a failed arc:
//
// 1. Walk upstream to find the vertices that are cut off from every route of their old distance.
// 2. Search among those alone, starting from their neighbours that were not cut off.
// 3. Take back what the vertices that lost a next hop had sent, and send it again. Downstream only
//    differences travel, and they stop where the old and the new routes meet.

#include "traffic/repair.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace hibana::graph::traffic {
namespace {

unsigned __int128 entry_of(Distance distance, VertexId vertex) {
  return static_cast<unsigned __int128>(distance.cost) << 64 | std::uint64_t{distance.hops} << 32 |
         vertex;
}

}  // namespace

Repair::Repair(const Study& study, std::span<const Dag> dags)
    : study_(study),
      atlas_(study.atlas),
      dags_(dags),
      down_(atlas_.arcs.size()),
      changes_(atlas_.arcs.size()),
      is_touched_(atlas_.arcs.size()),
      patches_(atlas_.vertex_count()) {}

inline bool Repair::uses(const AtlasArc& arc) const {
  return leads_on(dag_->distance(arc.from), arc.cost, dag_->distance(arc.to)) &&
         dag_->admits(atlas_, arc.to);
}

inline Distance Repair::distance(VertexId vertex) const {
  return patches_[vertex].cut ? patches_[vertex].distance : dag_->distance(vertex);
}

inline bool Repair::supports(VertexId next, VertexId vertex) const {
  return dag_->nodes[next].hops + study_.hop == dag_->nodes[vertex].hops;
}

void Repair::fail(std::span<const ArcId> arcs) {
  for (const ArcId arc : failed_) down_[arc] = 0;
  for (const ArcId arc : touched_) changes_[arc] = 0, is_touched_[arc] = false;
  failed_.clear();
  touched_.clear();
  stranded_ = 0;
  for (const ArcId arc : arcs) {
    if (std::exchange(down_[arc], 1) == 0) failed_.push_back(arc);
  }

  const auto is_loaded = [&](ArcId arc) {
    return uses(atlas_.arcs[arc]) && dag_->nodes[atlas_.arcs[arc].from].flow > 0;
  };
  for (const Dag& dag : dags_) {
    dag_ = &dag;
    if (std::ranges::none_of(failed_, is_loaded)) continue;
    cut_off();
    reconnect();
    reroute();
    for (const VertexId vertex : rerouted_) patches_[vertex] = {};
    for (const VertexId vertex : queued_) patches_[vertex] = {};
    rerouted_.clear(), cut_.clear(), queued_.clear(), inner_.clear();
  }
}

inline void Repair::lose_hop(VertexId vertex, VertexId next) {
  Patch& patch = patches_[vertex];
  if (!std::exchange(patch.rerouted, true)) {
    rerouted_.push_back(vertex);
    for (const NextHop& hop : dag_->next(vertex)) patch.supports += supports(hop.vertex, vertex);
  }
  if (supports(next, vertex) && --patch.supports == 0) {
    patch.cut = true;
    cut_.push_back(vertex);
  }
}

void Repair::cut_off() {
  for (const ArcId failed : failed_) {
    if (const AtlasArc& arc = atlas_.arcs[failed]; uses(arc)) lose_hop(arc.from, arc.to);
  }
  for (std::size_t done = 0; done < cut_.size(); ++done) {  // The list grows meanwhile.
    const VertexId vertex = cut_[done];
    if (!dag_->admits(atlas_, vertex)) continue;
    const Distance old = dag_->distance(vertex);
    for (const Step& step : atlas_.in[vertex]) {
      if (leads_on(dag_->distance(step.vertex), step.cost, old) && down_[step.arc] == 0) {
        lose_hop(step.vertex, vertex);
      }
    }
  }
}

void Repair::reconnect() {
  const auto beyond = [&](Distance next, Cost cost) {
    return Distance{next.cost + cost, next.hops + study_.hop};
  };
  const auto offer = [&](VertexId vertex, Distance offered) {
    if (offered >= patches_[vertex].distance) return;
    patches_[vertex].distance = offered;
    heap_.push_back(entry_of(offered, vertex));
    std::ranges::push_heap(heap_, std::greater{});
  };

  for (const VertexId vertex : cut_) {
    Distance best;
    for (const Step& step : atlas_.out[vertex]) {
      if (down_[step.arc] != 0 || !dag_->admits(atlas_, step.vertex)) continue;
      if (Patch& next = patches_[step.vertex]; next.cut) {
        inner_.push_back({vertex, next.inner, step.cost});
        next.inner = static_cast<std::uint32_t>(inner_.size());
      } else if (dag_->nodes[step.vertex].cost != unreachable) {
        best = std::min(best, beyond(dag_->distance(step.vertex), step.cost));
      }
    }
    offer(vertex, best);
  }

  while (!heap_.empty()) {
    const Entry nearest = heap_.front();
    std::ranges::pop_heap(heap_, std::greater{});
    heap_.pop_back();
    const auto vertex = static_cast<VertexId>(nearest);
    const Patch& patch = patches_[vertex];
    if (nearest != entry_of(patch.distance, vertex)) continue;  // A better offer came later.
    for (std::uint32_t at = patch.inner; at != 0; at = inner_[at - 1].previous) {
      offer(inner_[at - 1].from, beyond(patch.distance, inner_[at - 1].cost));
    }
  }
}

inline void Repair::enqueue(VertexId vertex) {
  if (std::exchange(patches_[vertex].queued, true)) return;
  queued_.push_back(vertex);
  if (vertex == dag_->destination) return;
  heap_.push_back(entry_of(distance(vertex), vertex));
  std::ranges::push_heap(heap_);
}

inline void Repair::send(std::span<const NextHop> hops, Flow each) {
  for (const NextHop& hop : hops) {
    if (!is_touched_[hop.arc]) {
      is_touched_[hop.arc] = true;
      touched_.push_back(hop.arc);
    }
    changes_[hop.arc] += each;
    patches_[hop.vertex].change += each;
    enqueue(hop.vertex);
  }
}

void Repair::reroute() {
  for (const VertexId vertex : rerouted_) {
    const Flow flow = dag_->nodes[vertex].flow;
    if (flow == 0) continue;
    send(dag_->next(vertex), -share(flow, dag_->next(vertex).size()));
    enqueue(vertex);
  }
  while (!heap_.empty()) {
    const auto farthest = static_cast<VertexId>(heap_.front());
    std::ranges::pop_heap(heap_);
    heap_.pop_back();
    forward(farthest);
  }
}

void Repair::forward(VertexId vertex) {
  const Patch& patch = patches_[vertex];
  const Flow old_flow = dag_->nodes[vertex].flow;
  const Flow flow = old_flow + patch.change;
  const std::span<const NextHop> old_hops = dag_->next(vertex);
  if (!patch.rerouted) {
    if (patch.change == 0) return;
    return send(old_hops, share(flow, old_hops.size()) - share(old_flow, old_hops.size()));
  }
  if (flow == 0) return;

  hops_.clear();
  const Distance own = distance(vertex);
  for (const Step& step : atlas_.out[vertex]) {
    if (leads_on(own, step.cost, distance(step.vertex)) && down_[step.arc] == 0 &&
        dag_->admits(atlas_, step.vertex)) {
      hops_.push_back({step.vertex, step.arc});
    }
  }
  if (hops_.empty()) {
    stranded_ += flow;
  } else {
    send(hops_, share(flow, hops_.size()));
  }
}

}  // namespace hibana::graph::traffic
