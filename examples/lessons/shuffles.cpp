// Lesson 3, shuffles, stages and skew: docs/lessons/3-shuffles.md
#include <hibana/hibana.hpp>

#include "meter.hpp"
#include "runner.hpp"

namespace {

using Visit = std::pair<long, long>;  // A page, and 1.

/// Every other visit is to page 0. The rest go to pages 1 to 2,000 in turn.
Visit visit(long number) { return {number % 2 == 0 ? 0 : 1 + number / 2 % 2000, 1}; }

/// Sends a key to the partition that is its remainder.
hibana::Partitioner<long> by_remainder(int partitions) {
  return {partitions, [](long key, int count) { return key % count; }, partitions};
}

hibana::Dataset<Visit> count_by_grouping(const hibana::Dataset<Visit>& visits, int partitions) {
  return visits.group_by_key(by_remainder(partitions))
      .map_values([](const hibana::Sequence<long>& ones) { return std::ssize(ones); });
}

hibana::Dataset<Visit> count_by_reducing(const hibana::Dataset<Visit>& visits) {
  return visits.reduce_by_key(by_remainder(4), std::plus{});
}

void lesson(hibana::Context& context) {
  Meter meter(context, {"stages", "tasks", "shuffled", "busiest"}, "most visits");

  const auto visits = context.range(160'000, 4).map(hibana::fn<visit>);
  meter.report("filter for page 0", visits.filter([](Visit v) { return v.first == 0; }).count());
  meter.report("group by page", count_by_grouping(visits, 4).values().max());
  meter.report("reduce by page", count_by_reducing(visits).values().max());
}

// The answer to the exercise follows.

/// The number of the visit picks one of four keys. Only the hot page's visits use all four.
Visit salted_visit(long number) { return {4 * visit(number).first + number / 2 % 4, 1}; }
Visit unsalted(Visit count) { return {count.first / 4, count.second}; }

void answer(hibana::Context& context) {
  Meter meter(context, {"stages", "tasks", "shuffled", "busiest"}, "most visits");

  const auto numbers = context.range(160'000, 4);
  const auto visits = numbers.map(hibana::fn<visit>);
  meter.report("group in 16 partitions", count_by_grouping(visits, 16).values().max());

  const auto parts = count_by_grouping(numbers.map(hibana::fn<salted_visit>), 4);
  const auto counts = count_by_reducing(parts.map(hibana::fn<unsalted>));
  meter.report("group by salted page", counts.values().max());
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
