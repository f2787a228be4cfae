#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/key_map.hpp"
#include "hibana/local_range.hpp"
#include "hibana/operators/actions.hpp"
#include "hibana/operators/narrow.hpp"
#include "hibana/operators/partitions.hpp"
#include "hibana/operators/summaries.hpp"

namespace hibana::detail {

/// Jobs that bring all elements to the driver, count them or visit them.
template <class T>
struct Actions {
  /// All elements, in order, on the driver. More than `hibana.result.limit` is a `JobError`.
  [[nodiscard]] std::vector<T> collect(this const Dataset<T>& self) {
    return gather_elements<T>(self.node(), "collect");
  }

  /// All elements, in order, as an input range that holds one partition at a time.
  [[nodiscard]] LocalRange<T> to_local_iterator(this const Dataset<T>& self) {
    return LocalRange<T>(self.node());
  }

  /// Calls `visit(std::vector<T>)` **on the driver** with each partition in order, holding only a
  /// few at a time. It may capture.
  void for_each_partition(this const Dataset<T>& self, FunctionRef<void(std::vector<T>)> visit) {
    run_action(self.node(), "for_each_partition", collect_pages(paging_of<T>()), true,
               [&](std::vector<Parcel> pages) { visit(unpage<T>(std::move(pages))); });
  }

  /// Calls `visit(element, args...)` where each element is. After a failure it may do so again.
  template <class F, class... Args>
  void for_each_on_executors(this const Dataset<T>& self, F visit, Args... args) {
    run_action(self.node(), "for_each_on_executors",
               Produce::bind(VisitElements<T>{}, visit, std::move(args)...), false,
               [](const std::vector<Parcel>& /*nothing*/) {});
  }

  /// Likewise `visit(partition, args...)`, with the partition as for `map_partitions`.
  template <class F, class... Args>
  void for_each_partition_on_executors(this const Dataset<T>& self, F visit, Args... args) {
    using Form = FormOf<Takes<F, std::vector<T>, const Args&...>, T>;
    run_action(self.node(), "for_each_partition_on_executors",
               Produce::bind(VisitPartition<Form>{}, visit, std::move(args)...), false,
               [](const std::vector<Parcel>& /*nothing*/) {});
  }

  [[nodiscard]] std::int64_t count(this const Dataset<T>& self) {
    return count_elements(self.node());
  }

  /// How often each element occurs.
  [[nodiscard]] KeyMap<T, std::int64_t> count_by_value(this const Dataset<T>& self) {
    return tag(self, "count_by_value", std::int64_t{1}).reduce_by_key_locally(std::plus{});
  }

  /// An estimate of `distinct().count()` with that relative standard error, from 0.001 up. It moves
  /// only a small sketch of each partition.
  [[nodiscard]] std::int64_t count_approx_distinct(this const Dataset<T>& self,
                                                   double relative_error = 0.05) {
    return estimate_distinct(self.map(Hash{}).node(), relative_error);
  }
};

}  // namespace hibana::detail
