#pragma once

// One array from many tasks. A task in the driver's process writes its rows where they belong, and
// any other sends them.

#include <algorithm>
#include <memory>
#include <span>

#include "graph/whole.hpp"
#include "hibana/context.hpp"

namespace hibana::python {

/// Empty in another process, and once the caller has given up.
template <class T>
struct Destination {
  std::weak_ptr<Array<T>> rows;
};

template <class T>
struct Delivery {
  std::size_t first = 0;
  Array<T> rows;
};

/// For a task, whose `fill(span)` writes each of these rows once.
template <class T>
[[nodiscard]] Delivery<T> deliver(const Broadcast<Destination<T>>& destination, std::size_t first,
                                  std::size_t count, const auto& fill) {
  const auto all = destination->rows.lock();
  Delivery<T> delivery{first, Array<T>(all ? 0 : count)};
  fill(all ? std::span(*all).subspan(first, count) : std::span(delivery.rows));
  return delivery;
}

/// `plan(destination)` gives a dataset of deliveries that cover `count` rows.
template <class T>
[[nodiscard]] Array<T> gather(std::size_t count, const auto& plan) {
  const auto all = std::make_shared<Array<T>>(count);
  plan(share(Destination<T>{all})).for_each_partition([&](const std::vector<Delivery<T>>& some) {
    for (const auto& [first, rows] : some) std::ranges::copy(rows, all->data() + first);
  });
  return std::move(*all);
}

}  // namespace hibana::python

template <class T>
struct hibana::Codec<hibana::python::Destination<T>> {
  static void encode(Writer& /*out*/, const python::Destination<T>& /*destination*/) {}
  static python::Destination<T> decode(Reader& /*in*/) { return {}; }
};
