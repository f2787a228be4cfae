#pragma once

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "hibana/operators/actions.hpp"

namespace hibana {

/// A dataset's elements on the driver, in order, to walk once. It holds one partition, and runs a
/// job for the next when it gets there.
template <class T>
class LocalRange {
 public:
  class iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    explicit iterator(LocalRange& range) : of_(&range) {}
    std::vector<T>::const_reference operator*() const {
      of_->fill();
      return std::as_const(of_->held_)[of_->at_];
    }
    iterator& operator++() {
      if (of_->fill()) ++of_->at_;
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !of_->fill(); }

   private:
    LocalRange* of_;
  };

  explicit LocalRange(const detail::NodePointer& node)
      : gatherer_(detail::make_gatherer<T>(node, "to_local_iterator")),
        partitions_(detail::partitions_of(*node)) {}

  [[nodiscard]] iterator begin() { return iterator(*this); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  /// False at the end.
  bool fill() {
    while (at_ == held_.size() && next_ < partitions_) {
      held_ = std::vector<T>();
      at_ = 0;
      held_ = detail::gather_partition<T>(gatherer_, next_);
      ++next_;
    }
    return at_ < held_.size();
  }

  detail::NodePointer gatherer_;
  int partitions_;
  int next_ = 0;
  std::vector<T> held_;
  std::size_t at_ = 0;
};

}  // namespace hibana
