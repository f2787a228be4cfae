#include "hibana/operators/combining.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "hibana/errors.hpp"
#include "hibana/partitioner.hpp"

namespace hibana::detail {
namespace {

Stream relay(int parents) {
  const auto read_each = [](Task& task, Sink sink, int count) {
    for (int parent = 0; parent < count; ++parent) task.read(parent, sink);
  };
  return Stream::bind(read_each, parents);
}

int checked(std::int64_t partitions) {
  const auto count = static_cast<int>(std::min<std::int64_t>(partitions, INT_MAX));
  check_partition_count(count);
  return count;
}

}  // namespace

NodePointer concatenate(const std::vector<NodePointer>& parents, Parcel partitioner) {
  std::vector<Parent> links;
  int partitions = 0;
  for (const NodePointer& parent : parents) {
    const int first = partitioner ? 0 : partitions;
    links.emplace_back(parent, Dependency{.kind = Dependency::Kind::shifted, .amount = first});
    partitions = checked(first + partitions_of(*parent));
  }
  return make_node(context_of(*parents.front()), "union", partitions,
                   relay(static_cast<int>(parents.size())), std::move(links),
                   std::move(partitioner));
}

NodePointer coalesce(const NodePointer& parent, int partitions) {
  if (partitions >= partitions_of(*parent)) return parent;
  return make_node(context_of(*parent), "coalesce", checked(partitions), relay(1), {parent});
}

NodePointer make_product(const NodePointer& left, const NodePointer& right, Stream compute) {
  const int width = partitions_of(*right);
  return make_node(context_of(*left), "cartesian",
                   checked(std::int64_t{partitions_of(*left)} * width), std::move(compute),
                   {Parent(left, {.kind = Dependency::Kind::quotient, .amount = width}),
                    Parent(right, {.kind = Dependency::Kind::remainder, .amount = width})});
}

NodePointer make_zipped(const char* name, const std::vector<NodePointer>& parents, Stream compute) {
  const int partitions = partitions_of(*parents.front());
  for (const NodePointer& parent : parents) {
    if (partitions_of(*parent) == partitions) continue;
    throw InputError(fmt::format("{} needs equal numbers of partitions, not {} and {}", name,
                                 partitions, partitions_of(*parent)));
  }
  return make_node(context_of(*parents.front()), name, partitions, std::move(compute),
                   {parents.begin(), parents.end()});
}

void throw_unequal_lengths(int partition, std::size_t left, std::size_t right) {
  throw JobError(
      fmt::format("zip needs partitions of equal lengths, but partition {} has {} elements on the "
                  "left and {} on the right; join the datasets on zip_with_index instead",
                  partition, left, right));
}

}  // namespace hibana::detail
