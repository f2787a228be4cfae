#pragma once

#include "hibana/graph/graph.hpp"
#include "hibana/graph/pregel/monotone.hpp"
#include "hibana/graph/pregel/supersteps.hpp"

namespace hibana::graph {
namespace detail {

template <class Program, class V, class E, class Result>
Rounds<Array<Result>> run_program(Peer& peer, const Input<SharedShard<E>>& shards,
                                  const Input<Array<V>>& input, const Program& program) {
  const SharedShard<E> shard = *shards.single();
  const auto values = input.single();
  if constexpr (MonotoneProgram<Program, V, E>) {
    co_return co_await run_monotone(peer, *shard, *values, program);
  } else {
    co_return co_await run_supersteps(peer, *shard, *values, program);
  }
}

template <class Result, class Program, class V, class E>
Graph<Result, E> apply_program(const Graph<V, E>& graph, Program program) {
  return {graph.shards(),
          resident_loop(graph.context(), graph.partitions(), fn<run_program<Program, V, E, Result>>,
                        graph.shards(), graph.values(), std::move(program))
              .set_name("pregel")};
}

}  // namespace detail

/// The graph with each vertex's final state. `pregel/program.hpp` says what a program is.
template <class V, class E, SuperstepProgram<V, E> Program>
[[nodiscard]] auto pregel(const Graph<V, E>& graph, Program program) {
  return detail::apply_program<typename Program::State>(graph, std::move(program));
}

/// The graph with each vertex's least label.
template <class V, class E, MonotoneProgram<V, E> Program>
[[nodiscard]] auto pregel(const Graph<V, E>& graph, Program program) {
  return detail::apply_program<typename Program::Label>(graph, std::move(program));
}

}  // namespace hibana::graph
