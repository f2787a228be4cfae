#pragma once

// Operators that need no shuffle. Each runs inside its consumer's task, a batch at a time.

#include <utility>

#include "hibana/plan/node.hpp"
#include "hibana/plan/output.hpp"

namespace hibana::detail {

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
    Output<T> output(task, sink);
    task.read(0, [&](const Batch& batch) {
      for_each_in<T>(batch, [&]<class V>(V&& value) {
        if (keep(std::as_const(value), args...)) output.push(std::forward<V>(value));
      });
      output.flush();  // `take` should not wait for a whole batch of rare matches.
    });
  }
};

template <class K, class T>
struct KeyBy {
  using Pair = std::pair<K, T>;

  static void operator()(Task& task, Sink sink, const auto& key_of, const auto&... args) {
    transform_stream<T, Pair>(task, sink, [&]<class V>(Output<Pair>& output, V&& value) {
      K key = key_of(std::as_const(value), args...);
      output.push(Pair(std::move(key), std::forward<V>(value)));
    });
  }
};

/// Each element as a key, with the same value.
template <class T, class V>
Dataset<std::pair<T, V>> tag(const Dataset<T>& data, const char* name, V value) {
  using Pair = std::pair<T, V>;
  const auto with = [](T element, const V& same) { return Pair(std::move(element), same); };
  return narrow<Pair>(data.node(), name, {}, Map<T, Pair>{}, with, value);
}

template <class T>
struct Generate {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<T> output(task, sink);
    output.push_all(f(task.partition(), args...));
    output.flush();
  }
};

}  // namespace hibana::detail
