#pragma once

// The ways in which an action reaches a dataset's elements.

#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/broadcast.hpp"
#include "hibana/operators/paging.hpp"
#include "hibana/plan/node.hpp"

namespace hibana::detail {

std::int64_t count_elements(const NodePointer& node);
/// Runs a job. Gives the position of each partition's first element, and then the count of all.
Broadcast<std::vector<std::int64_t>> partition_starts(const NodePointer& node, const char* name);

/// The pages of all partitions, in order.
std::vector<Parcel> gather_pages(const NodePointer& node, const char* name, const Paging& paging);

template <class T>
std::vector<T> gather_elements(const NodePointer& node, const char* name) {
  return unpage<T>(gather_pages(node, name, paging_of<T>()));
}

/// An action for `gather_partition` to run.
template <class T>
NodePointer make_gatherer(const NodePointer& node, const char* name) {
  return make_action(node, name, collect_pages(paging_of<T>()));
}

template <class T>
std::vector<T> gather_partition(const NodePointer& gatherer, int partition) {
  return unpage<T>(std::move(run_job(gatherer, {partition}).front()));
}

/// Runs `action` on the front of ever more partitions, until `receive` has had `count` elements.
/// That returns how many each result holds, and the last may hold too many.
void run_on_front(const NodePointer& node, const char* name, std::int64_t count,
                  const Produce& action, FunctionRef<std::int64_t(std::vector<Parcel>)> receive);
bool has_elements(const NodePointer& node);

void check_count(const char* name, std::int64_t count);
/// For what the driver builds up outside any one job.
void check_result_size(const Node& node, std::uint64_t count, std::uint64_t bytes_each = 1);
[[noreturn]] void throw_empty_dataset(const char* name);
[[noreturn]] void throw_changed_between_jobs(const char* name);

template <class T>
Broadcast<T> broadcast_of(T value) {
  return Broadcast<T>(make_broadcast(Parcel::of(std::move(value))));
}

template <class T>
struct VisitElements {
  static Yield operator()(Task& task, const auto& visit, const auto&... args) {
    for_each_element<T>(task, 0,
                        [&]<class V>(V&& value) { visit(std::forward<V>(value), args...); });
    return {};
  }
};

}  // namespace hibana::detail
