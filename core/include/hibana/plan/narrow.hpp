#pragma once

// Operators that need no shuffle. Each runs inside its consumer's task, a batch at a time.

#include <functional>
#include <iterator>
#include <type_traits>

#include "hibana/plan/node.hpp"

namespace hibana::detail {

template <class F, class T, class... Args>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<const F&, T, const Args&...>>;

template <class Range>
using ElementOf = std::iter_value_t<decltype(std::begin(std::declval<Range&>()))>;

/// Calls `step(output, element)` for each element of the parent.
template <class T, class U, class Step>
void transform_stream(Task& task, Sink sink, Step step) {
  Output<U> output(sink);
  for_each_element<T>(task, 0, [&]<class V>(V&& value) { step(output, std::forward<V>(value)); });
  output.flush();
}

template <class T, class U>
struct Map {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    transform_stream<T, U>(task, sink, [&]<class V>(Output<U>& output, V&& value) {
      output.push(f(std::forward<V>(value), args...));
    });
  }
};

template <class T, class U>
struct FlatMap {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    transform_stream<T, U>(task, sink, [&]<class V>(Output<U>& output, V&& value) {
      output.push_all(f(std::forward<V>(value), args...));
    });
  }
};

template <class T>
struct Filter {
  static void operator()(Task& task, Sink sink, const auto& keep, const auto&... args) {
    transform_stream<T, T>(task, sink, [&]<class V>(Output<T>& output, V&& value) {
      if (keep(std::as_const(value), args...)) output.push(std::forward<V>(value));
    });
  }
};

template <class T, class U>
struct MapPartitions {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<U> output(sink);
    output.push_all(f(read_all<T>(task, 0), args...));
    output.flush();
  }
};

template <class T>
struct Generate {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<T> output(sink);
    output.push_all(f(task.partition(), args...));
    output.flush();
  }
};

template <class T>
struct ReplayBlocks {
  static void operator()(Task& task, Sink sink) {
    task.read_blocks([&](const Parcel& block) { sink(batch_of<T>(block)); });
  }
};

template <class T>
struct StoreBlock {
  static Parcel operator()(FunctionRef<void(Sink)> compute) {
    Block<T> block;
    compute([&](const Batch& batch) {
      for_each_in<T>(batch,
                     [&]<class V>(V&& value) { block.emplace_back(std::forward<V>(value)); });
    });
    block.shrink_to_fit();
    return Parcel::of(std::move(block));
  }
};

}  // namespace hibana::detail
