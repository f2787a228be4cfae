// A generator cuts its work into blocks by its size alone, and makes each block from the seed.
// Partitions only decide who makes which.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "hibana/datasets/generators.hpp"
#include "random.hpp"

namespace hibana::datasets {

struct Block {
  std::uint64_t first;
  std::uint64_t count;
};

constexpr std::uint64_t most_vertices = std::uint64_t{1} << 31;

/// Throws `InputError` unless the size is from `least` to `most`.
void check_size(const Options& options, std::uint64_t least, std::uint64_t most,
                std::string_view unit);

/// [0, total) in blocks of `each`.
std::vector<Block> cut(std::uint64_t total, std::uint64_t each);

/// The `partitions` setting, or else one for each block, which keeps them small.
int partitions_for(const Context& ctx, std::size_t blocks);

Dataset<Block> deal(Context& ctx, std::vector<Block> blocks);

/// Gives the ids in [0, count) as they are, or shuffled if the options ask for that.
class Renumbering {
 public:
  Renumbering(std::uint64_t count, const Options& options)
      : shuffle_(options.shuffle_ids), order_(count, Random(options.seed, Purpose::ids, 1)) {}

  std::uint32_t operator()(std::uint64_t id) const {
    return shuffle_ ? order_(id) : static_cast<std::uint32_t>(id);
  }

 private:
  bool shuffle_;
  Permutation order_;
};

}  // namespace hibana::datasets
