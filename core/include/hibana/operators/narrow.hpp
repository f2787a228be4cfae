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
    transform_stream<T, T>(task, sink, [&]<class V>(Output<T>& output, V&& value) {
      if (keep(std::as_const(value), args...)) output.push(std::forward<V>(value));
    });
  }
};

template <class T, class U>
struct MapPartitions {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<U> output(task, sink);
    Claim claim(task);
    output.push_all(f(read_all<T>(task, 0, claim), args...));
    output.flush();
  }
};

template <class T>
struct Generate {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<T> output(task, sink);
    output.push_all(f(task.partition(), args...));
    output.flush();
  }
};

}  // namespace hibana::detail
