#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/plan/actions.hpp"
#include "hibana/plan/narrow.hpp"
#include "hibana/plan/shuffle.hpp"

namespace hibana {

/// A lazy, partitioned, immutable collection: a cheap handle that must not be used after its
/// `Context` is gone. Transformations only extend the lineage; actions run a job.
///
/// A function given to an operator captures nothing. What it needs follows it as arguments, and
/// follows the element in the call: `numbers.map([](int x, int k) { return x * k; }, k)`.
template <class T>
class Dataset {
 public:
  using value_type = T;

  explicit Dataset(detail::NodePointer node) : node_(std::move(node)) {}

  [[nodiscard]] Context& context() const { return detail::context_of(*node_); }
  [[nodiscard]] int partitions() const { return detail::partitions_of(*node_); }
  [[nodiscard]] const detail::NodePointer& node() const { return node_; }

  // Transformations

  /// `f(element, args...)` for each element.
  template <class F, class... Args>
  [[nodiscard]] auto map(F f, Args... args) const {
    using U = detail::ResultOf<F, T, Args...>;
    return narrow<U>("map", detail::Map<T, U>{}, f, std::move(args)...);
  }

  /// The elements of the range `f(element, args...)`, for each element.
  template <class F, class... Args>
  [[nodiscard]] auto flat_map(F f, Args... args) const {
    using U = detail::ElementOf<detail::ResultOf<F, T, Args...>>;
    return narrow<U>("flat_map", detail::FlatMap<T, U>{}, f, std::move(args)...);
  }

  /// The elements for which `keep(element, args...)` holds.
  template <class F, class... Args>
  [[nodiscard]] Dataset filter(F keep, Args... args) const {
    return narrow<T>("filter", detail::Filter<T>{}, keep, std::move(args)...);
  }

  /// The elements of the range `f(partition, args...)`, with each partition as a `std::vector<T>`.
  template <class F, class... Args>
  [[nodiscard]] auto map_partitions(F f, Args... args) const {
    using U = detail::ElementOf<detail::ResultOf<F, std::vector<T>, Args...>>;
    return narrow<U>("map_partitions", detail::MapPartitions<T, U>{}, f, std::move(args)...);
  }

  /// One pair for each key, its values joined by the associative `combine(a, b, args...)` in the
  /// dataset's order. This is a shuffle, whose output later jobs reuse.
  template <class F, class... Args>
    requires detail::is_instance<T, std::pair>
  [[nodiscard]] Dataset reduce_by_key(F combine, Args... args) const {
    using Key = T::first_type;
    using Value = T::second_type;
    auto shuffle = detail::make_node(context(), "reduce_by_key", partitions(),
                                     detail::Produce::bind(detail::CombineAndSplit<Key, Value>{},
                                                           partitions(), combine, args...),
                                     {node_});
    return Dataset(shuffle).narrow<T>("merge", detail::MergeCombined<Key, Value>{}, combine,
                                      std::move(args)...);
  }

  /// Keeps each partition on its executor once a job has computed it.
  Dataset cache() const {  // NOLINT(modernize-use-nodiscard): `data.cache();` is whole.
    using Caching = detail::Caching;
    detail::cache(*node_, {.store = decltype(Caching::store)::bind(detail::StoreBlock<T>{}),
                           .replay = decltype(Caching::replay)::bind(fn<detail::batch_of<T>>)});
    return *this;
  }

  // Actions

  /// All elements, in order, on the driver.
  [[nodiscard]] std::vector<T> collect() const {
    std::vector<T> all;
    fetch("collect", false, [&](std::vector<T> part) {
      if (all.empty()) {
        all = std::move(part);
      } else {
        for (auto&& element : part) all.push_back(std::move(element));
      }
    });
    return all;
  }

  /// Calls `visit(std::vector<T>)` **on the driver** with each partition in order, holding only a
  /// few at a time. It may capture.
  void for_each_partition(FunctionRef<void(std::vector<T>)> visit) const {
    fetch("for_each_partition", true, visit);
  }

  [[nodiscard]] std::int64_t count() const { return detail::count_elements(node_); }

  /// All elements joined by the associative `combine(a, b, args...)`, in order. An empty dataset
  /// is a `JobError`.
  template <class F, class... Args>
  [[nodiscard]] T reduce(F combine, Args... args) const {
    std::optional<T> total;
    detail::run_action(node_, "reduce",
                       detail::Produce::bind(detail::Reduce<T>{}, combine, args...), false,
                       [&](detail::Parcel result) {
                         if (auto part = std::move(result).take<std::optional<T>>()) {
                           detail::Reduce<T>::add(total, std::move(*part), combine, args...);
                         }
                       });
    if (!total) throw JobError("reduce needs at least one element, and the dataset is empty");
    return std::move(*total);
  }

  /// Writes a line for each element to `folder/part-00000`..., then `_SUCCESS`. The fields of a
  /// pair or struct are separated by tabs. The folder must not exist, and appears whole or not at
  /// all.
  void save_as_text_file(const std::string& folder) const {
    detail::save_text(narrow<std::string>("to_lines", detail::ToLines<T>{}).node(), folder);
  }

 private:
  template <class U, class... Parts>
  Dataset<U> narrow(const char* name, Parts... parts) const {
    return Dataset<U>(detail::make_node(context(), name, partitions(),
                                        detail::Stream::bind(std::move(parts)...), {node_}));
  }

  void fetch(const char* name, bool streamed, FunctionRef<void(std::vector<T>)> visit) const {
    detail::run_action(node_, name, detail::Produce::bind(detail::Collect<T>{}), streamed,
                       [&](detail::Parcel part) { visit(std::move(part).take<std::vector<T>>()); });
  }

  detail::NodePointer node_;
};

}  // namespace hibana
