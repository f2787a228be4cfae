#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/operators/order.hpp"
#include "hibana/plan/output.hpp"

namespace hibana::detail {

/// The first `count` elements that a stable sort would give, of those that it is shown.
template <class T, class Before>
class Leaders {
 public:
  Leaders(std::int64_t count, Before before) : count_(count), before_(before) {}

  void add(const T& value) {
    if (std::ssize(heap_) == count_) {
      if (heap_.empty() || !before_(value, heap_.front().first)) return;
      std::pop_heap(heap_.begin(), heap_.end(), ahead());
      owned_ -= detail::heap_bytes(heap_.back().first);
      heap_.pop_back();
    }
    owned_ += detail::heap_bytes(heap_.emplace_back(value, arrivals_++).first);
    std::push_heap(heap_.begin(), heap_.end(), ahead());
  }

  [[nodiscard]] std::size_t bytes() const { return owned_ + heap_.capacity() * sizeof(Entry); }

  /// Hands them over in order.
  void drain(auto visit) {
    std::sort_heap(heap_.begin(), heap_.end(), ahead());
    for (Entry& entry : heap_) visit(std::move(entry.first));
  }

 private:
  using Entry = std::pair<T, std::int64_t>;

  auto ahead() const {
    return [this](const Entry& a, const Entry& b) {
      return a.second < b.second ? !before_(b.first, a.first) : before_(a.first, b.first);
    };
  }

  std::int64_t count_;
  Before before_;
  std::vector<Entry> heap_;  ///< The last of the leaders is at the front.
  std::int64_t arrivals_ = 0;
  std::size_t owned_ = 0;
};

template <class T>
struct Lead {
  /// The result refers to `key` and `args`.
  static auto leaders(std::int64_t count, bool descending, const auto& key, const auto&... args) {
    const auto before = [&, descending](const T& a, const T& b) {
      return KeyOrder{descending}(key(a, args...), key(b, args...));
    };
    return Leaders<T, decltype(before)>(count, before);
  }

  static void operator()(Task& task, Sink sink, std::int64_t count, const auto&... order) {
    auto best = leaders(count, order...);
    Claim claim(task);
    task.read(0, [&](const Batch& batch) {
      for (const Slot<T>& slot : slots_of<T>(batch)) best.add(in_slot(slot));
      claim.cover(best.bytes());
    });
    Output<T> output(task, sink);
    best.drain([&](T&& value) { output.push(std::move(value)); });
    output.flush();
  }
};

}  // namespace hibana::detail
