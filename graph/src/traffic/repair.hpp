#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "traffic/dag.hpp"

namespace hibana::graph::traffic {

/// Finds how a failure changes the loads, without changing the DAGs, which threads share. Keep one
/// for each thread: a failure takes time for what it cuts off, not for the whole network.
class Repair {
 public:
  Repair(const Study& study, std::span<const Dag> dags);

  /// Forgets the last failure, and takes down these open arcs, which may repeat.
  void fail(std::span<const ArcId> arcs);

  /// The arcs whose load may have changed.
  [[nodiscard]] std::span<const ArcId> touched() const { return touched_; }
  [[nodiscard]] bool is_touched(ArcId arc) const { return is_touched_[arc]; }
  [[nodiscard]] Flow change(ArcId arc) const { return changes_[arc]; }
  /// The traffic that had a route and now has none.
  [[nodiscard]] Flow stranded() const { return stranded_; }

 private:
  /// What the failure does to a vertex of the DAG in hand.
  struct Patch {
    Flow change = 0;             // In its flow.
    Distance distance;           // Once it is cut off.
    std::uint32_t supports = 0;  // The next hops left that give it its old distance.
    std::uint32_t inner = 0;     // From 1, the last arc in `inner_` that enters it.
    bool rerouted = false;       // It has lost a next hop.
    bool cut = false;            // It has lost all its supports.
    bool queued = false;         // For `forward`.
  };
  /// An arc between two vertices that are cut off.
  struct InnerArc {
    VertexId from;
    std::uint32_t previous;
    Cost cost;
  };
  /// Orders as its distance does.
  using Entry = unsigned __int128;

  [[nodiscard]] bool uses(const AtlasArc& arc) const;
  [[nodiscard]] Distance distance(VertexId vertex) const;
  [[nodiscard]] bool supports(VertexId next, VertexId vertex) const;

  void lose_hop(VertexId vertex, VertexId next);
  void cut_off();
  void reconnect();
  void reroute();
  void forward(VertexId vertex);
  void send(std::span<const NextHop> hops, Flow each);
  void enqueue(VertexId vertex);

  const Study& study_;
  const Atlas& atlas_;
  std::span<const Dag> dags_;

  std::vector<ArcId> failed_;
  std::vector<std::uint8_t> down_;
  std::vector<Flow> changes_;
  std::vector<bool> is_touched_;
  std::vector<ArcId> touched_;
  Flow stranded_ = 0;

  const Dag* dag_ = nullptr;
  std::vector<Patch> patches_;
  std::vector<VertexId> rerouted_;
  std::vector<VertexId> cut_;
  std::vector<VertexId> queued_;
  std::vector<InnerArc> inner_;
  std::vector<Entry> heap_;
  std::vector<NextHop> hops_;
};

}  // namespace hibana::graph::traffic
