#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/operators/actions.hpp"
#include "hibana/operators/paging.hpp"

namespace hibana::detail {

/// Jobs that bring something to the driver.
template <class T>
struct Actions {
  /// All elements, in order, on the driver. More than `hibana.result.limit` is a `JobError`.
  [[nodiscard]] std::vector<T> collect(this const Dataset<T>& self) {
    std::vector<Parcel> all;
    run_action(self.node(), "collect", collect_pages(paging_of<T>()), false,
               [&](std::vector<Parcel> pages) { all.append_range(std::move(pages)); });
    return unpage<T>(std::move(all));
  }

  /// Calls `visit(std::vector<T>)` **on the driver** with each partition in order, holding only a
  /// few at a time. It may capture.
  void for_each_partition(this const Dataset<T>& self, FunctionRef<void(std::vector<T>)> visit) {
    run_action(self.node(), "for_each_partition", collect_pages(paging_of<T>()), true,
               [&](std::vector<Parcel> pages) { visit(unpage<T>(std::move(pages))); });
  }

  [[nodiscard]] std::int64_t count(this const Dataset<T>& self) {
    return count_elements(self.node());
  }

  /// All elements joined by the associative `combine(a, b, args...)`, in order. An empty dataset
  /// is a `JobError`.
  template <class F, class... Args>
  [[nodiscard]] T reduce(this const Dataset<T>& self, F combine, Args... args) {
    std::optional<T> total;
    run_action(self.node(), "reduce", Produce::bind(Reduce<T>{}, combine, args...), false,
               [&](std::vector<Parcel> result) {
                 if (auto part = std::move(result.front()).take<std::optional<T>>()) {
                   Reduce<T>::add(total, std::move(*part), combine, args...);
                 }
               });
    if (!total) throw JobError("reduce needs at least one element, and the dataset is empty");
    return std::move(*total);
  }
};

}  // namespace hibana::detail
