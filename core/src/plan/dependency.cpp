#include "hibana/plan/node.hpp"

namespace hibana::detail {

std::pair<int, int> Dependency::range(int i, int n, int m) const {
  if (kind == Kind::slice) {
    return {static_cast<int>(slice_start(m, i, n)), static_cast<int>(slice_start(m, i + 1, n))};
  }
  const int only = kind == Kind::shifted    ? i - amount
                   : kind == Kind::quotient ? i / amount
                                            : i % amount;
  return only >= 0 && only < m ? std::pair(only, only + 1) : std::pair(0, 0);
}

}  // namespace hibana::detail
