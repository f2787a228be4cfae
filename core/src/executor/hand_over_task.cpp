#include "executor/hand_over_task.hpp"

#include <cstdio>

namespace hibana::detail {

bool HandOverTask::advance() {
  if (next_copy_ < order_.copies.size()) {
    const Holding& copy = order_.copies[next_copy_];
    try {
      if (*cancelled_) throw Aborted{};
      if (!send_page(copy)) {
        ++next_copy_;
        next_page_ = 0;
      }
      return true;
    } catch (...) {
      report_.failure = Failure::current("a stored dataset", copy.partition);
    }
  }
  blocks_.clear();
  std::fflush(stdout);  // The process will be ended with no warning, and tasks may have printed.
  site_.report(std::move(report_));
  return false;
}

bool HandOverTask::send_page(const Holding& copy) {
  if (std::exchange(node_, copy.node) != copy.node) blocks_ = site_.blocks.copy_of(copy.node);
  const Holding source{copy.node, copy.partition, site_.config.id};
  const auto found = blocks_.find(copy.partition);
  if (found == blocks_.end()) {
    report_.evicted.push_back(source);
    return false;
  }
  const auto& [record, pages] = found->second;
  HandedPage handed{.source = source,
                    .record = {record.kind, record.level, record.epoch, record.checksum},
                    .index = next_page_++,
                    .count = pages.size()};
  if (!pages.empty()) {
    handed.page = pages[handed.index];
    handed.bytes = Page::of(handed.page)->bytes();
  }
  const bool last = next_page_ >= pages.size();
  if (last) handed.record.pieces = record.pieces;
  site_.transport->hand_over(copy.holder, handed);
  if (last) report_.kept.push_back(copy);
  return !last;
}

}  // namespace hibana::detail
