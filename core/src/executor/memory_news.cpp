#include "executor/memory_news.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>
#include <variant>

namespace hibana::detail {
namespace {

std::uint64_t resident_bytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::uint64_t>(getpagesize());
}

/// A site's reports come one at a time. The figures are read here, so that they arrive in order.
class MemoryNews {
 public:
  MemoryNews(Site& site, std::function<void(Report)> to_driver, bool telling)
      : site_(&site), to_driver_(std::move(to_driver)), telling_(telling) {}

  void operator()(Report report) {
    const auto* body = std::get_if<EventBody>(&report);
    const auto* asked = body != nullptr ? std::get_if<event::MemoryUsed>(body) : nullptr;
    if (telling_) tell(asked != nullptr && asked->executor != nowhere);
    if (asked == nullptr) to_driver_(std::move(report));
  }

 private:
  void tell(bool anyway) {
    const std::uint64_t counted = site_->budget->used();
    const std::uint64_t spilled = site_->budget->file().written();
    if (!anyway && spilled == told_.spilled && !is_news(counted)) return;
    told_ = {site_->config.id, counted, resident_bytes(), spilled};
    peak_ = std::max(peak_, counted);
    to_driver_(told_);
  }

  // A small change is news only as a new peak, so that a series of small jobs costs nothing.
  [[nodiscard]] bool is_news(std::uint64_t counted) const {
    const auto [low, high] = std::minmax(counted, told_.counted);
    return counted > peak_ + (peak_ / 8) || high - low > std::max<std::uint64_t>(low / 8, 1 << 20);
  }

  Site* site_;
  std::function<void(Report)> to_driver_;
  bool telling_;
  event::MemoryUsed told_;
  std::uint64_t peak_ = 0;
};

}  // namespace

std::function<void(Report)> with_memory_news(Site& site, std::function<void(Report)> to_driver,
                                             bool telling) {
  return MemoryNews(site, std::move(to_driver), telling);
}

void offer_memory_news(Site& site) { site.report(event::MemoryUsed{.executor = nowhere}); }

}  // namespace hibana::detail
