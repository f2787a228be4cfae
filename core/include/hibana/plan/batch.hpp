#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "hibana/function_ref.hpp"
#include "hibana/serial/parcel.hpp"

namespace hibana::detail {

/// `std::vector<bool>` has no `data()`, so booleans are stored as this.
struct Boolean {
  bool value;
};

template <class T>
using Slot = std::conditional_t<std::is_same_v<T, bool>, Boolean, T>;

/// The stored form of a partition.
template <class T>
using Block = std::vector<Slot<T>>;

/// Consecutive elements of a partition. Operators hand each other one batch a call.
struct Batch {
  const void* data = nullptr;
  std::size_t size = 0;
  /// The block that holds the elements. Without one they are the receiver's to move from.
  std::shared_ptr<const void> owner;
};

using Sink = FunctionRef<void(const Batch&)>;

template <class T>
Batch batch_of(const Parcel& stored) {
  auto block = stored.share<Block<T>>();
  return {.data = block->data(), .size = block->size(), .owner = block};
}

/// Calls `visit` with each element: `T&&` where it may be moved from, else `const T&`.
template <class T, class Visit>
void for_each_in(const Batch& batch, Visit visit) {
  const std::span elements(static_cast<const Slot<T>*>(batch.data), batch.size);
  if constexpr (std::is_same_v<T, bool>) {
    for (const Boolean& element : elements) visit(element.value);
  } else if (std::is_trivially_destructible_v<T> || batch.owner) {
    for (const T& element : elements) visit(element);
  } else if constexpr (!std::is_trivially_destructible_v<T>) {
    for (const T& element : elements) visit(std::move(const_cast<T&>(element)));
  }
}

/// Gathers an operator's results into batches, in one reused buffer.
template <class T>
class Output {
 public:
  explicit Output(Sink sink) : sink_(sink) {}

  template <class Value>
  void push(Value&& value) {
    buffer_.emplace_back(std::forward<Value>(value));
    if (buffer_.size() == batch_size) flush();
  }

  template <class Range>
  void push_all(Range&& range) {
    constexpr bool ours = Container<Range>;  // An owning rvalue, not a reference or a view.
    for (auto&& value : range) {
      if constexpr (ours) {
        push(std::move(value));
      } else {
        push(std::forward<decltype(value)>(value));
      }
    }
  }

  void flush() {
    if (!buffer_.empty()) sink_({.data = buffer_.data(), .size = buffer_.size(), .owner = nullptr});
    buffer_.clear();
  }

 private:
  static constexpr std::size_t batch_size = 1024;

  Sink sink_;
  Block<T> buffer_;
};

}  // namespace hibana::detail
