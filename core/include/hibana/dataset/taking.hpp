#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "hibana/operators/actions.hpp"
#include "hibana/operators/ranking.hpp"

namespace hibana::detail {

/// Actions that bring a few elements to the driver. Those that rank compare `key(element, args...)`
/// as sorts do, and of equal elements prefer the earlier.
template <class T>
struct Taking {
  /// The first `count` elements. It reads one partition, then more only if it must, and stops
  /// reading each once it has enough.
  [[nodiscard]] std::vector<T> take(this const Dataset<T>& self, std::int64_t count) {
    std::vector<T> front;
    std::uint64_t bytes = 0;
    const auto append = [&](std::vector<Parcel> pages) {
      std::vector<T> part = unpage<T>(std::move(pages));
      for (std::size_t i = 0; i < part.size() && std::ssize(front) < count; ++i) {
        front.push_back(std::move(part[i]));
        bytes += footprint<Pages::counted, T>(front.back());
      }
      check_result_size(*self.node(), bytes);
      return std::ssize(part);
    };
    run_on_front(self.node(), "take", count, collect_pages(paging_of<T>()), append);
    return front;
  }

  /// An empty dataset is a `JobError`, here and for `min` and `max`.
  [[nodiscard]] T first(this const Dataset<T>& self) { return only(self.take(1), "first"); }

  [[nodiscard]] bool is_empty(this const Dataset<T>& self) { return !has_elements(self.node()); }

  /// The `count` least elements, ascending.
  template <class F = std::identity, class... Args>
  [[nodiscard]] std::vector<T> take_ordered(this const Dataset<T>& self, std::int64_t count,
                                            F key = {}, Args... args) {
    return leading(self, "take_ordered", count, false, key, args...);
  }

  /// The `count` greatest elements, descending.
  template <class F = std::identity, class... Args>
  [[nodiscard]] std::vector<T> top(this const Dataset<T>& self, std::int64_t count, F key = {},
                                   Args... args) {
    return leading(self, "top", count, true, key, args...);
  }

  template <class F = std::identity, class... Args>
  [[nodiscard]] T min(this const Dataset<T>& self, F key = {}, Args... args) {
    return only(leading(self, "min", 1, false, key, args...), "min");
  }

  template <class F = std::identity, class... Args>
  [[nodiscard]] T max(this const Dataset<T>& self, F key = {}, Args... args) {
    return only(leading(self, "max", 1, true, key, args...), "max");
  }

 private:
  static T only(std::vector<T> found, const char* name) {
    if (found.empty()) throw_empty_dataset(name);
    return std::move(found.front());
  }

  static std::vector<T> leading(const Dataset<T>& data, const char* name, std::int64_t count,
                                const auto&... order) {
    check_count(name, count);
    const auto candidates = narrow<T>(data.node(), "lead", {}, Lead<T>{}, count, order...);
    auto best = Lead<T>::leaders(count, order...);
    const std::vector<T> gathered = gather_elements<T>(candidates.node(), name);
    for (const auto& candidate : gathered) best.add(candidate);
    std::vector<T> found;
    best.drain([&](T&& value) { found.push_back(std::move(value)); });
    return found;
  }
};

}  // namespace hibana::detail
