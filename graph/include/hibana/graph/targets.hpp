#pragma once

#include <cstddef>

#include "hibana/graph/shard.hpp"

namespace hibana::graph::detail {

/// Where a shard's edges lead. Code that needs no more is compiled once for every type of value.
class Targets {
 public:
  template <class E>
  explicit Targets(const Shard<E>& shard)
      : first_(shard.arcs.empty() ? nullptr : reinterpret_cast<const char*>(&shard.arcs[0].to)),
        stride_(sizeof(Arc<E>)) {}

  LocalId operator[](std::size_t edge) const {
    return *reinterpret_cast<const LocalId*>(first_ + edge * stride_);
  }
  [[gnu::always_inline]] void prefetch(std::size_t edge) const {
    __builtin_prefetch(first_ + edge * stride_);
  }

 private:
  const char* first_;
  std::size_t stride_;
};

}  // namespace hibana::graph::detail
