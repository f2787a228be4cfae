#include "hibana/operators/actions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "driver/driver.hpp"
#include "driver/machine.hpp"
#include "hibana/cancellation.hpp"
#include "hibana/context.hpp"
#include "operators/early_stop.hpp"
#include "plan/failure.hpp"

namespace hibana::detail {
namespace {

Produce counting() {
  return Produce::bind([](Task& task) {
    std::int64_t elements = 0;
    task.read(0, [&](const Batch& batch) { elements += static_cast<std::int64_t>(batch.size); });
    return Yield::of(elements);
  });
}

std::int64_t counted(std::vector<Parcel> result) {
  return std::move(result.front()).take<std::int64_t>();
}

void pass_front(Task& task, Sink sink, std::size_t wanted) {
  read_until_stopped([&](auto stop) {
    task.read(0, [&](Batch batch) {
      batch.size = std::min(batch.size, wanted);
      sink(batch);
      if ((wanted -= batch.size) == 0) stop();
    });
  });
}

}  // namespace

std::int64_t count_elements(const NodePointer& node) {
  return partition_starts(node, "count")->back();
}

Broadcast<std::vector<std::int64_t>> partition_starts(const NodePointer& node, const char* name) {
  std::vector<std::int64_t> starts{0};
  run_action(node, name, counting(), false, [&](std::vector<Parcel> result) {
    starts.push_back(starts.back() + counted(std::move(result)));
  });
  return broadcast_of(std::move(starts));
}

std::vector<Parcel> gather_pages(const NodePointer& node, const char* name, const Paging& paging) {
  std::vector<Parcel> all;
  run_action(node, name, collect_pages(paging), false,
             [&](std::vector<Parcel> pages) { all.append_range(std::move(pages)); });
  return all;
}

void run_on_front(const NodePointer& node, const char* name, std::int64_t count,
                  const Produce& action, FunctionRef<std::int64_t(std::vector<Parcel>)> receive) {
  check_count(name, count);
  const int partitions = partitions_of(*node);
  Context& context = context_of(*node);
  const CancelScope across_waves(context, context.driver()->cancellations().of_all());
  std::int64_t found = 0;
  for (int read = 0; found < count && read < partitions;) {
    // Half as many again as the partitions so far suggest, and at most four times as many as those.
    const double guess =
        1.5 * read * static_cast<double>(count - found) / std::max(1.0, 1.0 * found);
    const double width = found == 0 ? 4.0 * read : std::min(guess, 4.0 * read);
    std::vector<int> wave(std::clamp(static_cast<int>(width), 1, partitions - read));
    std::ranges::iota(wave, read);
    read = wave.back() + 1;
    const auto front =
        make_node(context, "front", partitions,
                  Stream::bind(fn<pass_front>, static_cast<std::size_t>(count - found)), {node});
    for (auto& result : run_job(make_action(front, name, action), wave)) {
      if (found < count) found += receive(std::move(result));
    }
  }
}

bool has_elements(const NodePointer& node) {
  std::int64_t found = 0;
  run_on_front(node, "is_empty", 1, counting(),
               [&](std::vector<Parcel> result) { return found = counted(std::move(result)); });
  return found > 0;
}

void check_count(const char* name, std::int64_t count) {
  if (count < 0)
    throw InputError(fmt::format("{} needs a count of 0 or more, not {}", name, count));
}

void check_result_size(const Node& node, std::uint64_t count, std::uint64_t bytes_each) {
  const std::uint64_t limit = result_limit_of(context_of(node).settings());
  if (count > limit / bytes_each) throw ResultTooLarge(limit);
}

void throw_empty_dataset(const char* name) {
  throw JobError(fmt::format("{} needs at least one element, and the dataset is empty", name));
}

void throw_changed_between_jobs(const char* name) {
  throw JobError(fmt::format(
      "{} read the dataset twice and found different elements; checkpoint it first", name));
}

}  // namespace hibana::detail
