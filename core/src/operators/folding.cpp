#include "hibana/operators/folding.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "hibana/errors.hpp"

namespace hibana::detail {

int tree_fan_in(int partitions, int depth) {
  if (depth < 1) throw InputError("a tree's depth is 1 or more, not " + std::to_string(depth));
  return std::max(static_cast<int>(std::ceil(std::pow(partitions, 1.0 / depth))), 2);
}

Partitioner<int> by_index(int partitions) {
  return {partitions, [](int index) { return index; }};
}

}  // namespace hibana::detail
