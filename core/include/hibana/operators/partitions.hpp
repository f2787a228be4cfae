#pragma once

// Operators that hand a function whole partitions.

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/plan/node.hpp"
#include "hibana/plan/output.hpp"
#include "hibana/sequence.hpp"

namespace hibana::detail {

template <class T>
Sequence<T> read_paged(Task& task, int parent) {
  return paged_of<T>(task, [&](Sink into) { task.read(parent, into); });
}

/// A parent's partition, as a `std::vector` or a `Sequence`.
template <class Form>
struct Whole {
  Whole(Task& task, int parent) : claim(task) {
    if constexpr (is_instance<Form, Sequence>) {
      elements = read_paged<typename Form::value_type>(task, parent);
    } else {
      elements = read_all<typename Form::value_type>(task, parent, claim);
    }
  }

  Claim claim;
  Form elements;
};

/// The form in which a function gets a partition: a vector, unless it takes none.
template <bool TakesVector, class T>
using FormOf = std::conditional_t<TakesVector, std::vector<T>, Sequence<T>>;

template <class F, class... Params>
concept Takes = std::is_invocable_v<const F&, Params...>;

template <class Form, class U>
struct MapPartitions {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<U> output(task, sink);
    output.push_all(f(Whole<Form>(task, 0).elements, args...));
    output.flush();
  }
};

template <class Form, class U>
struct MapPartitionsWithIndex {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<U> output(task, sink);
    output.push_all(f(task.partition(), Whole<Form>(task, 0).elements, args...));
    output.flush();
  }
};

template <class U, class... Forms>
struct ZipPartitions {
  static void operator()(Task& task, Sink sink, const auto& f, const auto&... args) {
    Output<U> output(task, sink);
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      output.push_all(f(Whole<Forms>(task, Index).elements..., args...));
    }(std::index_sequence_for<Forms...>{});
    output.flush();
  }
};

template <class T>
struct Glom {
  static void operator()(Task& task, Sink sink) {
    Whole<std::vector<T>> partition(task, 0);
    sink({.data = &partition.elements, .size = 1, .owner = nullptr});
  }
};

template <class Form>
struct VisitPartition {
  static Yield operator()(Task& task, const auto& visit, const auto&... args) {
    visit(Whole<Form>(task, 0).elements, args...);
    return {};
  }
};

}  // namespace hibana::detail
