#pragma once

// Runs a program in supersteps. Each is one round: compute, push messages into their targets'
// combined inboxes, and send the mirrors' inboxes to their owners.

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

#include "hibana/graph/pregel/program.hpp"
#include "hibana/graph/pregel/step_log.hpp"
#include "hibana/graph/pregel/tiles.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana::graph::detail {

template <class Program>
struct AggregateOf {
  using type = None;
};
template <class Program>
  requires requires { typename Program::Aggregate; }
struct AggregateOf<Program> {
  using type = Program::Aggregate;
};

/// One partition's part in the supersteps. A sparse superstep lists the vertices that it touches;
/// a dense one, whose edges outnumber the work of a sweep, lists nothing and sweeps. One that
/// uses most edges, with a message that does not depend on the edge, goes through the tiles.
template <class Program, class E>
class Supersteps {
 public:
  using State = Program::State;
  using Message = Program::Message;
  using Aggregate = AggregateOf<Program>::type;

  struct Tally {
    Aggregate aggregate{};
    std::uint64_t active = 0;
    std::uint64_t messages = 0;
    std::uint64_t awake = 0;
  };

  Supersteps(const Shard<E>& shard, const Program& program, Array<State> initial)
      : states(std::move(initial)),
        inbox(shard.topology.size(), Program::no_message),
        listed(shard.topology.size(), Listed::no),
        shard_(shard),
        program_(program) {
    for (LocalId v = 0; v < states.size(); ++v) list(v);
  }

  Tally run(std::int64_t number, const Aggregate& previous,
            std::vector<Messages<Message>>& outbox) {
    const Tally tally = compute(number, previous);
    const Topology& topology = shard_.topology;
    const auto ship = [&](LocalId mirror) {
      outbox[topology.owner_of(mirror)].add(topology.home_of(mirror),
                                            std::exchange(inbox[mirror], Program::no_message));
    };
    if (worth_tiling(tally.messages)) {
      push_through_tiles(outbox);
    } else if (tally.messages > topology.size() / 8) {
      push<true>();
      for (LocalId v = 0; v < topology.size(); ++v) {
        if (inbox[v] == Program::no_message) continue;
        v < topology.owned ? list(v) : ship(v);
      }
    } else {
      push<false>();
      std::erase_if(next, [&](LocalId v) {
        if (v < topology.owned) return false;
        listed[v] = Listed::no;
        ship(v);
        return true;
      });
    }
    return tally;
  }

  void receive(const Messages<Message>& messages) {
    for (const auto& [v, message] : std::views::zip(messages.targets, messages.values)) {
      inbox[v] = program_.combine(inbox[v], message);
      list(v);
    }
  }

  enum class Listed : std::uint8_t { no, yes, awake };

  // What a checkpoint holds.
  Array<State> states;
  Array<Message> inbox;
  Array<Listed> listed;
  Array<LocalId> next;  ///< The vertices that are awake or may have a message.

 private:
  static constexpr bool edge_blind = !SendsByEdge<Program, E>;

  void list(LocalId v, Listed why = Listed::yes) {
    if (listed[v] != Listed::no) return;
    listed[v] = why;
    next.push_back(v);
  }

  Tally compute(std::int64_t number, const Aggregate& previous) {
    const Topology& topology = shard_.topology;
    Tally tally;
    current_.swap(next);
    next.resize(current_.size());
    senders_.resize(current_.size());
    LocalId* awake = next.data();
    LocalId* sender = senders_.data();
    for (const LocalId v : current_) {
      const Topology::Vertex vertex = topology.vertices[v];
      const std::uint32_t degree = topology.degree(v);
      Listed& mark = listed[v];
      if (mark != Listed::awake && number != 0 && inbox[v] == Program::no_message) {
        mark = Listed::no;
        continue;
      }
      Superstep<Aggregate> step{.number = number,
                                .vertices = topology.summary.vertices,
                                .id = vertex.id,
                                .out_degree = degree,
                                .previous = previous,
                                .aggregate = tally.aggregate};
      program_.compute(states[v], std::exchange(inbox[v], Program::no_message), step);
      ++tally.active;
      mark = step.halts ? Listed::no : Listed::awake;
      if (!step.halts) *awake++ = v;
      if (step.sends) *sender++ = v;
      tally.messages += step.sends ? degree : 0;
    }
    next.resize(awake - next.data());
    senders_.resize(sender - senders_.data());
    tally.awake = next.size();
    return tally;
  }

  [[nodiscard]] bool worth_tiling(std::uint64_t messages) const {
    return edge_blind && messages > std::max<std::size_t>(shard_.arcs.size(), inbox.size()) / 2;
  }

  void push_through_tiles(std::vector<Messages<Message>>& outbox) {
    if constexpr (edge_blind) {
      const Topology& topology = shard_.topology;
      const Tiles& tiles = shard_.tiles.get(topology, Targets(shard_));
      offers_.assign(topology.owned, Program::no_message);
      for (const LocalId v : senders_) offers_[v] = program_.send(states[v]);
      tiles.deliver(offers_, inbox,
                    [&](const Message& a, const Message& b) { return program_.combine(a, b); });

      for (std::size_t owner = 0; owner < outbox.size(); ++owner) {
        const LocalId first = topology.mirror_starts[owner];
        const LocalId count = topology.mirror_starts[owner + 1] - first;
        const auto combined = std::span(inbox).subspan(first, count);
        outbox[owner].targets.assign_range(
            std::span(topology.mirror_homes).subspan(first - topology.owned, count));
        outbox[owner].values.assign_range(combined);
        std::ranges::fill(combined, Program::no_message);
      }
      if (next.size() == topology.owned) return;
      for (LocalId v = 0; v < topology.owned; ++v) list(v);
    }
  }

  static Message message_for(const Program& program, const State& state, const OutEdge<E>& edge) {
    if constexpr (SendsByEdge<Program, E>) {
      return program.send(state, edge);
    } else {
      return program.send(state);
    }
  }

  template <bool Dense>
  void push() {
    const Adjacency graph(shard_);
    const Program program = program_;
    constexpr std::size_t lead = 48;
    const std::size_t last_edge = shard_.arcs.size() - 1;
    Message* const combined = inbox.data();
    for (const LocalId v : senders_) {
      // A small state is copied, so that writing to the inbox cannot be taken to change it.
      const std::conditional_t<sizeof(State) <= 32 && std::is_trivially_copyable_v<State>, State,
                               const State&>
          state = states[v];
      const auto [first, id] = graph.vertices[v];
      const std::size_t end = graph.vertices[v + 1].first_edge;
      for (std::size_t at = first; at < end; ++at) {
        if constexpr (Dense) {  // Then the edges ahead are those that come next.
          __builtin_prefetch(graph.arcs + at + 4 * lead);
          __builtin_prefetch(combined + graph.arcs[std::min(at + lead, last_edge)].to, 1);
        }
        const LocalId to = graph.arcs[at].to;
        combined[to] =
            program.combine(combined[to], message_for(program, state, graph.edge(id, at)));
        if constexpr (!Dense) list(to);
      }
    }
  }

  const Shard<E>& shard_;
  const Program& program_;
  Array<LocalId> current_;
  Array<LocalId> senders_;
  Array<Message> offers_;
};

template <class Program, class V, class E>
Rounds<Array<typename Program::State>> run_supersteps(Peer& peer, const Shard<E>& shard,
                                                      const Array<V>& values,
                                                      const Program& program) {
  using Runner = Supersteps<Program, E>;
  Array<typename Program::State> initial;
  initial.reserve(shard.topology.owned);
  for (LocalId v = 0; v < shard.topology.owned; ++v) {
    initial.push_back(program.initial(vertex_at(shard.topology, values, v)));
  }
  Runner runner(shard, program, std::move(initial));

  std::int64_t number = 0;
  typename Runner::Aggregate previous{};
  peer.restore(number, previous, runner.states, runner.inbox, runner.listed, runner.next);
  std::vector<Messages<typename Program::Message>> outbox(peer.count());
  StepLog::Options logging;
  if constexpr (requires { program.last_superstep(); })
    logging.last_step = program.last_superstep();
  StepLog log(peer, logging);
  while (true) {
    auto mine = runner.run(number, previous, outbox);
    auto [inbox, tallies] = co_await peer.exchange(std::move(outbox), std::move(mine));
    typename Runner::Tally all;
    for (std::size_t partition = 0; const auto& tally : tallies) {
      if constexpr (!std::is_same_v<typename Runner::Aggregate, None>)
        all.aggregate += tally->aggregate;
      all.messages += tally->messages;
      all.awake += tally->awake;
      log.add(partition++, tally->active, tally->messages);
    }
    const bool over = all.awake == 0 && all.messages == 0;
    log.end_step(number, over);
    if (over) co_return std::move(runner.states);

    for (auto& messages : inbox) {
      runner.receive(messages);
      messages.clear();
    }
    outbox = std::move(inbox);
    previous = std::move(all.aggregate);
    ++number;
    co_await peer.checkpoint(number, previous, runner.states, runner.inbox, runner.listed,
                             runner.next);
  }
}

}  // namespace hibana::graph::detail
