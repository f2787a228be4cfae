#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace hibana::ml::detail {

/// A value that the first thread to ask for makes. If that throws, the next one tries again.
template <class T>
class Lazy {
 public:
  const T& get(auto make) const {
    if (!state_->ready.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(state_->mutex);
      if (!state_->ready.load(std::memory_order_relaxed)) {
        state_->value = make();
        state_->ready.store(true, std::memory_order_release);
      }
    }
    return state_->value;
  }

 private:
  struct State {
    std::mutex mutex;
    std::atomic<bool> ready = false;
    T value;
  };

  std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace hibana::ml::detail
