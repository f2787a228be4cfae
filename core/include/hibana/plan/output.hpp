#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "hibana/plan/task.hpp"

namespace hibana::detail {

/// Gathers an operator's results into batches, in one reused buffer. End with `flush`.
template <class T>
class Output {
 public:
  Output(const Task& task, Sink sink) : sink_(sink), most_(task.batch_size()) {}

  template <class Value>
  void push(Value&& value) {
    buffer_.emplace_back(std::forward<Value>(value));
    if (--until_review_ == 0) review();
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
    until_review_ = first_review;
  }

 private:
  static constexpr std::size_t first_review = 2;
  static constexpr std::size_t most_bytes = std::size_t{1} << 18U;

  // Each time that the batch doubles, its last element stands for the size of all.
  [[gnu::noinline]] void review() {
    const std::size_t size = buffer_.size();
    if (size >= most_ || size * footprint(buffer_.back()) >= most_bytes) {
      flush();
    } else {
      until_review_ = std::min(size, most_ - size);
    }
  }

  Sink sink_;
  std::size_t most_;
  std::size_t until_review_ = first_review;
  Block<T> buffer_;
};

/// Calls `step(output, element)` for each element of the first parent.
template <class T, class U, class Step>
void transform_stream(Task& task, Sink sink, Step step) {
  Output<U> output(task, sink);
  for_each_element<T>(task, 0, [&]<class V>(V&& value) { step(output, std::forward<V>(value)); });
  output.flush();
}

}  // namespace hibana::detail
