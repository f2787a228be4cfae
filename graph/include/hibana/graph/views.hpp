#pragma once

// What the operators of `Graph` give, and what they show to functions. Each sees a cable once, as
// running from the end whose id comes first.

#include <cstdint>
#include <optional>

#include "hibana/array.hpp"
#include "hibana/graph/edge.hpp"

namespace hibana::graph {

template <class V = None, class E = None>
class Graph;

/// A link with the values of its ends.
template <class V, class E>
struct Triplet {
  LinkId link;
  Id from;
  Id to;
  E value;
  V from_value;
  V to_value;

  bool operator==(const Triplet&) const = default;
};

/// A link as a function sees it, for the length of the call. `Id(edge.from)` keeps an id.
template <class E>
struct EdgeView {
  LinkId link;
  IdView from;
  IdView to;
  const E& value;
};

/// The same with the values of its ends.
template <class V, class E>
struct TripletView {
  LinkId link;
  IdView from;
  IdView to;
  const E& value;
  Array<V>::const_reference from_value;
  Array<V>::const_reference to_value;
};

/// Which of a vertex's links count. A cable both leaves and enters each of its ends. Under `both`
/// a link counts once for each end that it has at the vertex, so a loop counts twice.
enum class Incidence : std::uint8_t { out, in, both };

/// When a link of one graph is also in another.
enum class MatchBy : std::uint8_t {
  link,  ///< It has the same `LinkId`. For graphs that come from one graph.
  ends,  ///< The other graph has any link from its start to its end.
};

/// What a link sends in `aggregate_messages`.
template <class Message>
struct EdgeMessages {
  using value_type = Message;

  std::optional<Message> to_start = {};
  std::optional<Message> to_end = {};
};

/// The order in which `aggregate_messages` merges a vertex's messages.
enum class MergeOrder : std::uint8_t {
  automatic,  ///< `any` for integers and unpadded structs of them, and else `fixed`.
  /// The same on any layout, so that rounding is too: first from the links that the vertex starts,
  /// then from those that it ends, each by the id of their start and then in link order.
  fixed,
  any,  ///< Faster, since messages are merged before they travel.
};

}  // namespace hibana::graph
