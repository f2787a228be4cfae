#pragma once

// One array on the driver from many tasks. A task in the driver's process writes its rows where
// they belong, and any other sends them.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "hibana/array.hpp"
#include "hibana/context.hpp"

namespace hibana::graph {

/// Empty in another process, and once the caller has given up.
template <class T>
struct Destination {
  std::weak_ptr<Array<T>> rows;
};

/// The rows that a task sends, in one of two forms.
template <class T>
struct Delivery {
  std::size_t first = 0;
  Array<T> rows = {};
  /// Most ids, counts and costs are whole numbers of 32 bits, which halves what is copied.
  Array<std::int32_t> narrow = {};
};

namespace detail {

/// Stands for infinity, or for the largest integer.
inline constexpr std::int32_t narrow_top = std::numeric_limits<std::int32_t>::max();

template <class T>
T widened(std::int32_t value) {
  using Limits = std::numeric_limits<T>;
  constexpr T top = Limits::has_infinity ? Limits::infinity() : Limits::max();
  return value == narrow_top ? top : static_cast<T>(value);
}

/// `widened` gives the value back only if it fits.
template <class T>
std::int32_t narrowed(T value) {
  const bool in_range = value >= 0 && value < narrow_top;
  return in_range ? static_cast<std::int32_t>(value) : narrow_top;
}

}  // namespace detail

/// For a task, whose `fill(span)` writes each of these rows once.
template <class T>
[[nodiscard]] Delivery<T> deliver(const Destination<T>& destination, std::size_t first,
                                  std::size_t count, const auto& fill) {
  const auto all = destination.rows.lock();
  Delivery<T> delivery{first, Array<T>(all ? 0 : count)};
  fill(all ? std::span(*all).subspan(first, count) : std::span(delivery.rows));
  return delivery;
}

/// The same for rows that `at(row)` gives, counting from 0. It may be asked twice.
template <class T>
[[nodiscard]] Delivery<T> deliver_each(const Destination<T>& destination, std::size_t first,
                                       std::size_t count, const auto& at) {
  if (destination.rows.expired()) {
    Array<std::int32_t> narrow(count);
    std::size_t row = 0;
    for (; row < count; ++row) {
      const T value = at(row);
      narrow[row] = detail::narrowed(value);
      if (detail::widened<T>(narrow[row]) != value) break;
    }
    if (row == count) return {.first = first, .narrow = std::move(narrow)};
  }
  return deliver(destination, first, count, [&](std::span<T> rows) {
    for (std::size_t row = 0; row < count; ++row) rows[row] = at(row);
  });
}

/// `plan(broadcast destination)` gives a dataset of deliveries that cover `count` rows.
template <class T>
[[nodiscard]] Array<T> gather(Context& context, std::size_t count, const auto& plan) {
  const auto all = std::make_shared<Array<T>>(count);
  const auto place = [&](const std::vector<Delivery<T>>& some) {
    for (const auto& [first, rows, narrow] : some) {
      std::ranges::copy(rows, all->data() + first);
      std::ranges::transform(narrow, all->data() + first, detail::widened<T>);
    }
  };
  const Dataset<Delivery<T>> deliveries = plan(context.broadcast(Destination<T>{all}));
  if (context.is_local()) {
    place(deliveries.collect());  // They are empty, so no task need wait for the driver's room.
  } else {
    deliveries.for_each_partition(place);
  }
  return std::move(*all);
}

}  // namespace hibana::graph

template <class T>
struct hibana::Codec<hibana::graph::Destination<T>> {
  static void encode(Writer& /*out*/, const graph::Destination<T>& /*destination*/) {}
  static graph::Destination<T> decode(Reader& /*in*/) { return {}; }
};
