#pragma once

#include <string>
#include <utility>

#include "hibana/dataset/actions.hpp"
#include "hibana/dataset/combining.hpp"
#include "hibana/dataset/folding.hpp"
#include "hibana/dataset/joining.hpp"
#include "hibana/dataset/mapping.hpp"
#include "hibana/dataset/pairs.hpp"
#include "hibana/dataset/sampling.hpp"
#include "hibana/dataset/saving.hpp"
#include "hibana/dataset/shuffling.hpp"
#include "hibana/dataset/statistics.hpp"
#include "hibana/dataset/storing.hpp"
#include "hibana/dataset/taking.hpp"
#include "hibana/dataset/zipping.hpp"

namespace hibana {

/// A lazy, partitioned, immutable collection: a cheap handle that must not be used after its
/// `Context` is gone. Transformations only extend the lineage; actions run a job. Each base is a
/// family of operators, in `hibana/dataset/`.
///
/// A function given to an operator captures nothing. What it needs follows it as arguments, and
/// follows the element in the call: `numbers.map([](int x, int k) { return x * k; }, k)`.
template <class T>
class Dataset : public detail::Mapping<T>,
                public detail::Sampling<T>,
                public detail::Combining<T>,
                public detail::Zipping<T>,
                public detail::Keyed<T>,
                public detail::Joining<T>,
                public detail::Actions<T>,
                public detail::Taking<T>,
                public detail::Folding<T>,
                public detail::Measuring<T>,
                public detail::Shuffling<T>,
                public detail::ShufflingByKey<T>,
                public detail::Saving<T>,
                public detail::Storing<T> {
 public:
  using value_type = T;

  explicit Dataset(detail::NodePointer node) : node_(std::move(node)) {}

  [[nodiscard]] Context& context() const { return detail::context_of(*node_); }
  [[nodiscard]] int partitions() const { return detail::partitions_of(*node_); }
  [[nodiscard]] const detail::NodePointer& node() const { return node_; }

  /// What `explain` calls it: its operator, unless any handle has set a name.
  [[nodiscard]] std::string name() const { return detail::name_of(*node_); }
  Dataset set_name(std::string name) const {
    detail::set_name(*node_, std::move(name));
    return *this;
  }

 private:
  detail::NodePointer node_;
};

}  // namespace hibana
