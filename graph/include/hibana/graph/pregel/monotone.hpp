#pragma once

// Runs a monotone program. For shortest paths, this is delta-stepping.

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "hibana/graph/pregel/search.hpp"
#include "hibana/graph/pregel/step_log.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph::detail {

/// How much some random edges would raise the priority of `label`.
template <class Program, class E>
std::vector<double> sample_rises(const Shard<E>& shard, const Program& program,
                                 const typename Program::Label& label) {
  constexpr std::size_t samples = 32;
  std::vector<double> rises;
  for (std::size_t i = 0; i < std::min(samples, shard.arcs.size()); ++i) {
    const std::size_t at = mix(i) % shard.arcs.size();
    const auto past =
        std::ranges::upper_bound(shard.topology.vertices, at, {}, &Topology::Vertex::first_edge);
    const auto edge = Adjacency(shard).edge(std::prev(past)->id, at);
    rises.push_back(static_cast<double>(priority_of(program, program.send(label, edge))) -
                    static_cast<double>(priority_of(program, label)));
  }
  return rises;
}

template <class Program, class V, class E>
Rounds<Array<typename Program::Label>> run_monotone(Peer& peer, const Shard<E>& shard,
                                                    const Array<V>& values, const Program& program,
                                                    std::string_view name = "pregel") {
  using Label = Program::Label;
  const Topology& topology = shard.topology;
  Array<Label> labels(topology.size());
  if constexpr (small_label<Label>) std::ranges::fill(labels, Program::unreached);
  Array<LocalId> starts;
  Label least = Program::unreached;
  for (LocalId v = 0; v < topology.owned; ++v) {
    const Label label = program.initial(vertex_at(topology, values, v));
    if (!(label < Program::unreached)) continue;
    labels[v] = label;
    starts.push_back(v);
    least = std::min(least, labels[v]);
  }
  for (const auto& theirs : co_await peer.all_gather(least)) least = std::min(least, *theirs);
  auto rises =
      least < Program::unreached ? sample_rises(shard, program, least) : std::vector<double>();
  const BucketScale scale =
      co_await choose_scale(peer, std::move(rises), topology.summary.busy_degree);

  Labelling best(program, scale, std::move(labels), starts);
  if (peer.restore(best.labels, best.marks)) best.requeue();
  Search search(shard, best);
  Pace pace(peer, topology.summary);
  std::vector<Messages<Label>> outbox(peer.count());
  // These rounds are so short that an event for each would slow a large search.
  StepLog log(peer, {.loop = name, .each_up_to = topology.summary.edges > 100'000 ? 32 : 1000});
  for (std::int64_t round = 1;; ++round) {
    const Progress progress = search.work(pace, outbox);
    auto [inbox, reports] = co_await peer.exchange(std::move(outbox), progress);
    const bool more = pace.advance(reports);
    for (std::size_t partition = 0; const auto& report : reports) {
      log.add(partition++, report->expanded, report->offers);
    }
    log.end_step(round, !more);
    if (!more) break;
    for (Messages<Label>& messages : inbox) {
      search.receive(messages);
      messages.clear();
    }
    outbox = std::move(inbox);  // Its buffers go back the way they came.
    co_await peer.checkpoint(best.labels, best.marks);
  }
  co_return std::move(best).finish(topology.owned);
}

}  // namespace hibana::graph::detail
