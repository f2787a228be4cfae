#include "hibana/partitioner.hpp"

#include <fmt/format.h>

#include "hibana/errors.hpp"

namespace hibana::detail {

void check_partition_count(int partitions) {
  constexpr int most = 100'000;
  if (partitions < 1 || partitions > most) {
    throw InputError(fmt::format("{} partitions is outside the limits for a dataset, 1 to {}",
                                 partitions, most));
  }
}

void throw_no_such_partition(std::int64_t partition, int partitions) {
  throw JobError(fmt::format("a partitioner chose partition {}; it must choose from 0 to {}",
                             partition, partitions - 1));
}

}  // namespace hibana::detail
