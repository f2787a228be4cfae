#pragma once

// Narrow operators that bring together the values of each key in a partition.

#include <array>
#include <cstddef>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "hibana/operators/aggregator.hpp"

namespace hibana::detail {

template <class Create, class Add>
struct Fold {
  Create create;
  Add add;
};

/// `feed(sink)` supplies batches of `pair<Key, Value>`.
template <class Key, class Value, class State, class Create, class Add>
void aggregate_by_key(Task& task, Sink sink, const Fold<Create, Add>& fold,
                      FunctionRef<void(Sink)> feed) {
  Aggregator<Key, Value, State, Fold<Create, Add>> aggregator(task, fold);
  feed([&](const Batch& batch) { aggregator.add(batch); });
  Output<std::pair<Key, State>> output(task, sink);
  aggregator.finish(output);
  output.flush();
}

/// Makes a state of a key's first value, where the two have one type.
struct FirstAsItIs {
  template <class Value>
  static Value operator()(Value value, const auto&... /*args*/) {
    return value;
  }
};

template <class Key, class Value, class State>
struct Combine {
  static void operator()(Task& task, Sink sink, const auto& create, const auto& add,
                         const auto&... args) {
    const Fold fold{[&](Value&& value) -> State { return create(std::move(value), args...); },
                    [&](State& state, Value&& value) {
                      // A function may return a reference to its first argument.
                      state = State(add(std::move(state), std::move(value), args...));
                    }};
    aggregate_by_key<Key, Value, State>(task, sink, fold, [&](Sink into) { task.read(0, into); });
  }
};

template <class Key, class Value, class State>
void gather_by_key(Task& task, Sink sink, const auto& append, FunctionRef<void(Sink)> feed) {
  const Fold fold{[&](Value&& value) {
                    State state;
                    append(state, std::move(value));
                    return state;
                  },
                  append};
  aggregate_by_key<Key, Value, State>(task, sink, fold, feed);
}

template <class Key, class Value>
struct Group {
  static void operator()(Task& task, Sink sink) {
    gather_by_key<Key, Value, Sequence<Value>>(
        task, sink,
        [&](Sequence<Value>& values, Value&& value) { values.append(task, std::move(value)); },
        [&](Sink into) { task.read(0, into); });
  }
};

/// Groups the values of several parents, each marked with the parent that it came from. A later
/// parent that is `computed` in this task, and not just read from a shuffle, is first made into
/// pages: otherwise each join in a nest of them would hold its table while the next was built.
template <class Key, class... Values>
struct Cogroup {
  using Marked = std::variant<Values...>;
  using Groups = std::tuple<Sequence<Values>...>;

  static void operator()(Task& task, Sink sink, const std::vector<bool>& computed) {
    [&]<std::size_t... Side>(std::index_sequence<Side...>) {
      std::array<Sequence<std::pair<Key, Marked>>, sizeof...(Side)> paged;
      const auto feed = [&](std::size_t side, Sink into) {
        ((side == Side ? mark<Side>(task, into) : void()), ...);
      };
      for (std::size_t side = 1; side < paged.size(); ++side) {
        if (computed[side])
          paged[side] =
              paged_of<std::pair<Key, Marked>>(task, [&](Sink into) { feed(side, into); });
      }
      const auto append = [&](Groups& groups, Marked&& value) {
        // NOLINTNEXTLINE(bugprone-use-after-move): once its side is found, only its index is read.
        ((value.index() == Side
              ? std::get<Side>(groups).append(task, std::get<Side>(std::move(value)))
              : void()),
         ...);
      };
      gather_by_key<Key, Marked, Groups>(task, sink, append, [&](Sink into) {
        for (std::size_t side = 0; side < paged.size(); ++side) {
          side > 0 && computed[side] ? paged[side].drain(into) : feed(side, into);
        }
      });
    }(std::index_sequence_for<Values...>{});
  }

  template <std::size_t Side>
  static void mark(Task& task, Sink sink) {
    Output<std::pair<Key, Marked>> output(task, sink);
    using Entry = std::pair<Key, std::variant_alternative_t<Side, Marked>>;
    for_each_element<Entry>(task, Side, [&](Entry entry) {
      output.push(std::pair<Key, Marked>(
          std::move(entry.first), Marked(std::in_place_index<Side>, std::move(entry.second))));
    });
    output.flush();
  }
};

}  // namespace hibana::detail
