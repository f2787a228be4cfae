#pragma once

// What a vertex program is, and what it sees. A program is a plain struct whose fields, such as a
// source vertex, travel to the executors with it.

#include <concepts>
#include <cstdint>

#include "hibana/graph/shard.hpp"

namespace hibana::graph {

template <class V>
struct Vertex {
  VertexId id;
  std::uint32_t out_degree;
  Array<V>::const_reference value;
};

/// Fields that a program does not read cost nothing.
template <class E>
struct OutEdge {
  VertexId from;
  VertexId to;
  LinkId link;
  const E& value;
};

/// One vertex's view of a superstep.
template <class Aggregate = None>
struct Superstep {
  std::int64_t number;  ///< From 0, in which every vertex runs, with no message.
  std::uint64_t vertices;
  VertexId id;
  std::uint32_t out_degree;
  const Aggregate& previous;  ///< The sum over all vertices in the superstep before.
  Aggregate& aggregate;       ///< Add this vertex's part.

  /// The program's `send` will make a message for each out-edge, from the state as it is left.
  void send_along_edges() { sends = true; }
  /// The vertex sleeps until a message comes. The run ends when all sleep and none is coming.
  void vote_to_halt() { halts = true; }

  bool sends = false;
  bool halts = false;
};

namespace detail {

template <class Program>
concept SendsAlike = requires(const Program program, Program::State state) {
  { program.send(state) } -> std::convertible_to<typename Program::Message>;
};

template <class Program, class E>
concept SendsByEdge = requires(const Program program, Program::State state, OutEdge<E> edge) {
  { program.send(state, edge) } -> std::convertible_to<typename Program::Message>;
};

}  // namespace detail

/// A program that runs in supersteps, as in Pregel:
///
///     using State = ...;  using Message = ...;
///     using Aggregate = ...;                    // optional; has +=, and {} is its zero
///     static constexpr Message no_message;      // combining with it changes nothing
///     State initial(const Vertex<V>&);
///     void compute(State&, const Message& combined, Superstep<Aggregate>&);
///     Message send(const State&, const OutEdge<E>&);
///     Message send(const State&);               // or, faster, this if all edges get the same
///     Message combine(const Message&, const Message&);
///     std::int64_t last_superstep();            // optional; lets progress show the time left
///
/// The result is the same on any layout if `combine` and `+=` are exactly associative and
/// commutative, as they are for integers and are not for floating point.
template <class Program, class V, class E>
concept SuperstepProgram =
    requires(const Program program, Program::Message message, Vertex<V> vertex) {
      { program.initial(vertex) } -> std::convertible_to<typename Program::State>;
      requires detail::SendsAlike<Program> || detail::SendsByEdge<Program, E>;
      { program.combine(message, message) } -> std::convertible_to<typename Program::Message>;
      { message == Program::no_message } -> std::convertible_to<bool>;
    };

/// A monotone program: each vertex keeps the least label that reaches it, and passes it on.
///
///     using Label = ...;                        // totally ordered by <
///     static constexpr Label unreached;         // above all others, and never passed on
///     Label initial(const Vertex<V>&);
///     Label send(const Label&, const OutEdge<E>&);
///     auto priority(const Label&);              // optional; a number from 0 up
///
/// A lower label must never send a higher one, nor have a higher priority, and no cycle may lower a
/// label for ever. Then the result does not depend on the order of work, so the runtime needs no
/// supersteps. It works on low priorities first, which spares it labels that will be beaten.
template <class Program, class V, class E>
concept MonotoneProgram =
    requires(const Program program, Program::Label label, Vertex<V> vertex, OutEdge<E> edge) {
      { program.initial(vertex) } -> std::convertible_to<typename Program::Label>;
      { program.send(label, edge) } -> std::convertible_to<typename Program::Label>;
      { label < Program::unreached } -> std::convertible_to<bool>;
    };

namespace detail {

template <class V>
Vertex<V> vertex_at(const Topology& topology, const Array<V>& values, LocalId v) {
  return {.id = topology.vertices[v].id, .out_degree = topology.degree(v), .value = values[v]};
}

/// A shard's arrays as bare pointers, which a hot loop can keep in registers.
template <class E>
struct Adjacency {
  explicit Adjacency(const Shard<E>& shard)
      : vertices(shard.topology.vertices.data()), arcs(shard.arcs.data()) {}

  [[nodiscard]] OutEdge<E> edge(VertexId from, std::size_t at) const {
    return {.from = from,
            .to = vertices[arcs[at].to].id,
            .link = arcs[at].link,
            .value = arcs[at].value};
  }

  const Topology::Vertex* vertices;
  const Arc<E>* arcs;
};

/// Messages for one partition's vertices, by their local ids there.
template <class Message>
struct Messages {
  Array<LocalId> targets;
  Array<Message> values;

  void add(LocalId target, Message value) {
    targets.push_back(target);
    values.push_back(std::move(value));
  }
  void clear() {
    targets.clear();
    values.clear();
  }
};

}  // namespace detail
}  // namespace hibana::graph
