#include "blocks.hpp"

#include <algorithm>
#include <string>

#include "hibana/errors.hpp"

namespace hibana::datasets {

void check_size(const Options& options, std::uint64_t least, std::uint64_t most,
                std::string_view unit) {
  if (options.size >= least && options.size <= most) return;
  throw InputError("the size must be from " + std::to_string(least) + " to " +
                   std::to_string(most) + " " + std::string(unit) + ", not " +
                   std::to_string(options.size));
}

std::vector<Block> cut(std::uint64_t total, std::uint64_t each) {
  std::vector<Block> blocks;
  for (std::uint64_t first = 0; first < total; first += each) {
    blocks.push_back({first, std::min(each, total - first)});
  }
  return blocks;
}

int partitions_for(const Context& ctx, std::size_t blocks) {
  return ctx.settings().partitions > 0 ? ctx.settings().partitions : static_cast<int>(blocks);
}

Dataset<Block> deal(Context& ctx, std::vector<Block> blocks) {
  const int partitions = partitions_for(ctx, blocks.size());
  return ctx.parallelize(std::move(blocks), partitions);
}

}  // namespace hibana::datasets
