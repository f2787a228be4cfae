#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <utility>

#include "executor/site.hpp"
#include "executor/workers.hpp"

namespace hibana::detail {

/// Copies a leaving executor's blocks to others, a page at each step. They stay here too, for the
/// tasks that were told to look here.
class HandOverTask final : public Work {
 public:
  HandOverTask(Site& site, HandOver order, std::shared_ptr<std::atomic<bool>> cancelled)
      : site_(site), order_(std::move(order)), cancelled_(std::move(cancelled)) {}

  bool advance() override;

 private:
  /// Returns whether more of that block is to be sent.
  bool send_page(const Holding& copy);

  Site& site_;
  HandOver order_;
  std::shared_ptr<std::atomic<bool>> cancelled_;
  TaskReport report_{.task = order_.task};
  std::size_t next_copy_ = 0;
  std::size_t next_page_ = 0;
  std::optional<NodeId> node_;
  std::map<int, BlockStore::Copy> blocks_;  // Of that node.
};

}  // namespace hibana::detail
