#pragma once

#include <map>
#include <optional>
#include <vector>

#include "plan/plan.hpp"

namespace hibana::detail {

/// A stage cut from a plan, with what must happen before it and where it would best run.
struct Cut {
  Stage stage;
  std::optional<NodeId> missing;  ///< A shuffle or loop that it reads and that is not whole.
  std::optional<NodeId> anchor;   ///< The nearest cache or loop result, which its tasks follow.
};

/// Which executor holds each stored partition: shuffle output, loop results and caches.
class Catalogue {
 public:
  void record(const Step& step, int partition, ExecutorId holder);
  void forget_executor(ExecutorId executor);
  /// Returns whether anything of the node was ever stored.
  bool forget_node(NodeId node);

  [[nodiscard]] std::vector<ExecutorId> holders(const Step& step) const;
  [[nodiscard]] std::vector<int> missing(const Step& step) const;

  /// Walks down from `root` through narrow steps, as far as shuffles, loops and whole caches.
  [[nodiscard]] Cut cut(const Plan& plan, NodeId root) const;

 private:
  std::map<NodeId, std::vector<ExecutorId>> holders_;
};

}  // namespace hibana::detail
