#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "executor/site.hpp"
#include "executor/workers.hpp"

namespace hibana::detail {

/// Runs one partition of a shuffle's or an action's stage, and reports.
class PlainTask final : public Work {
 public:
  PlainTask(Site& site, RunTask order, std::shared_ptr<const std::atomic<bool>> cancelled)
      : site_(site), order_(std::move(order)), cancelled_(std::move(cancelled)) {}

  bool advance() override;

 private:
  void send_pages_ahead(Yield& result);

  Site& site_;
  RunTask order_;
  std::shared_ptr<const std::atomic<bool>> cancelled_;
};

}  // namespace hibana::detail
