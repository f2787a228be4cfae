#pragma once

#include <functional>
#include <map>
#include <vector>

#include "hibana/graph/graph.hpp"

namespace hibana::graph {

using Number = std::int64_t;
using ModelGraph = Graph<Number, Number>;
using View = TripletView<Number, Number>;

/// What a graph should be. A cable runs from its lesser id.
struct Model {
  struct Link {
    LinkId link;
    Id from;
    Id to;
    Number value;
    bool operator==(const Link&) const = default;
  };

  Direction direction = Direction::directed;
  std::map<Id, Number> vertices = {};
  std::vector<Link> links = {};

  [[nodiscard]] bool joins(const Link& link, const Id& from, const Id& to) const {
    return (link.from == from && link.to == to) ||
           (direction == Direction::undirected && link.from == to && link.to == from);
  }

  [[nodiscard]] std::vector<Link> around(const Id& id, Incidence incidence) const {
    std::vector<Link> leaving;
    std::vector<Link> entering;
    for (const Link& link : links) {
      if (direction == Direction::undirected) {
        const int ends = int{link.from == id} + int{link.to == id};
        leaving.insert(leaving.end(), incidence == Incidence::both ? ends : int{ends > 0}, link);
        continue;
      }
      if (link.from == id && incidence != Incidence::in) leaving.push_back(link);
      if (link.to == id && incidence != Incidence::out) entering.push_back(link);
    }
    leaving.append_range(entering);
    return leaving;
  }

  [[nodiscard]] Model only(auto keep_vertex, auto keep_link) const {
    Model part = *this;
    std::erase_if(part.vertices, [&](const auto& vertex) { return !keep_vertex(vertex.first); });
    std::erase_if(part.links, [&](const Link& link) {
      return !keep_vertex(link.from) || !keep_vertex(link.to) || !keep_link(link);
    });
    return part;
  }

  /// Links are numbered afresh, and every other cable is given the other way round.
  [[nodiscard]] ModelGraph load(Context& context, int partitions) const;
  void expect(const ModelGraph& graph) const;
};

/// Calls `check(model, graph)` with both directions, 1 to 5 partitions, and ids that are
/// consecutive numbers, sparse numbers and text.
void for_models(Context& context,
                const std::function<void(const Model&, const ModelGraph&)>& check);

/// Stands for an id in sums.
inline Number digest(IdView id) { return static_cast<Number>(id.hash() % 1000); }

}  // namespace hibana::graph
