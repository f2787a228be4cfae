#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "hibana/plan/task.hpp"

namespace hibana {
namespace detail {

/// The block that will be the next page.
template <class T>
struct Tail {
  Block<T> block;
  std::size_t heap = 0;  ///< What the elements own.

  template <class Value>
  void add(Value&& value) {
    heap += detail::heap_bytes<Pages::counted>(block.emplace_back(std::forward<Value>(value)));
  }

  [[nodiscard]] std::size_t bytes() const { return block.size() * sizeof(T) + heap; }
  [[nodiscard]] std::size_t heap_bytes() const {
    return vector_bytes(block.size(), sizeof(T)) + heap;
  }

  Sheet seal() {
    if (block.capacity() > block.size() + block.size() / 8) block.shrink_to_fit();
    const std::size_t size = bytes();
    heap = 0;
    return Sheet::of(std::exchange(block, {}), size);
  }

  /// Seals a tail that has reached the size of a page, and makes room for another like it.
  Sheet turn() {
    const std::size_t size = block.size();
    Sheet full = seal();
    block.reserve(size);
    return full;
  }
};

/// Names the pages if they stay on their executor. Otherwise they go whole, or are refused.
void encode_pages(Writer& out, const std::vector<Parcel>& pages, std::size_t bytes);
/// Those that came whole join the budget of the task that is reading them, if one is.
std::vector<Parcel> decode_pages(Reader& in);

}  // namespace detail

/// Values in order, which may be more than fit in memory: the values of a key, for example. Walk it
/// as often as you like. A reference to an element lasts until its iterator moves on.
template <class T>
class Sequence {
 public:
  using value_type = T;

  class iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;

    iterator() = default;
    const T& operator*() const { return detail::in_slot(*at_); }
    const T* operator->() const { return &**this; }
    iterator& operator++() {
      ++position_;
      if (++at_ == end_) turn_page();
      return *this;
    }
    iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    bool operator==(const iterator& other) const { return position_ == other.position_; }

   private:
    friend Sequence;

    void turn_page() {
      if (position_ == of_->size_) return;
      page_ = next_page_ < of_->pages_.size()
                  ? of_->pages_[next_page_++].template share<detail::Block<T>>()
                  : nullptr;
      const detail::Block<T>& block = page_ ? *page_ : of_->tail_.block;
      at_ = block.data();
      end_ = at_ + block.size();
    }

    const Sequence* of_ = nullptr;
    std::size_t position_ = 0;
    std::size_t next_page_ = 0;
    std::shared_ptr<const detail::Block<T>> page_;
    const detail::Slot<T>* at_ = nullptr;
    const detail::Slot<T>* end_ = nullptr;
  };

  [[nodiscard]] iterator begin() const {
    iterator first;
    first.of_ = this;
    first.turn_page();
    return first;
  }
  [[nodiscard]] iterator end() const {
    iterator last;
    last.position_ = size_;
    return last;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::vector<T> to_vector() const { return {begin(), end()}; }

  // For operators.

  template <class Value>
  void append(detail::Task& task, Value&& value) {
    tail_.add(std::forward<Value>(value));
    ++size_;
    if (tail_.bytes() >= task.limits().page_bytes) add_page(task, tail_.turn());
  }

  /// Makes a page of the latest values, so that all can spill.
  void seal(detail::Task& task) {
    if (!tail_.block.empty()) add_page(task, tail_.seal());
    tail_ = {};
  }

  /// Hands over the values a page at a time, and lets go of each page once it is read.
  void drain(detail::Sink sink) {
    Sequence taken = std::exchange(*this, {});
    for (auto& page : taken.pages_) sink(detail::batch_of<T>(std::exchange(page, {})));
    if (!taken.tail_.block.empty()) sink({taken.tail_.block.data(), taken.tail_.block.size(), {}});
  }

  /// Pages are counted by their executor, and not again here.
  [[nodiscard]] std::size_t heap_bytes() const {
    return tail_.heap_bytes() + pages_.size() * sizeof(detail::Parcel);
  }
  [[nodiscard]] std::size_t paged_bytes() const { return paged_bytes_; }

 private:
  friend struct Codec<Sequence>;

  void add_page(detail::Task& task, detail::Sheet sheet) {
    paged_bytes_ += sheet.bytes;
    pages_.push_back(task.store(std::move(sheet)));
  }

  std::vector<detail::Parcel> pages_;
  detail::Tail<T> tail_;
  std::size_t size_ = 0;
  std::size_t paged_bytes_ = 0;
};

namespace detail {

/// All that `make` streams to its sink.
template <class T>
Sequence<T> paged_of(Task& task, FunctionRef<void(Sink)> make) {
  Sequence<T> all;
  make([&](const Batch& batch) {
    task.stop_if_cancelled();
    for_each_in<T>(batch, [&]<class V>(V&& value) { all.append(task, std::forward<V>(value)); });
  });
  return all;
}

}  // namespace detail

template <class T>
struct Codec<Sequence<T>> {
  static void encode(Writer& out, const Sequence<T>& values) {
    hibana::encode(out, values.size_);
    hibana::encode(out, values.tail_.block);
    if (values.pages_.empty()) return;
    hibana::encode(out, values.paged_bytes_);
    detail::encode_pages(out, values.pages_, values.paged_bytes_);
  }

  static Sequence<T> decode(Reader& in) {
    Sequence<T> values;
    values.size_ = hibana::decode<std::size_t>(in);
    values.tail_.block = hibana::decode<detail::Block<T>>(in);
    for (const auto& slot : values.tail_.block)
      values.tail_.heap += detail::heap_bytes<detail::Pages::counted>(slot);
    if (values.size_ == values.tail_.block.size()) return values;
    values.paged_bytes_ = hibana::decode<std::size_t>(in);
    values.pages_ = detail::decode_pages(in);
    return values;
  }
};

}  // namespace hibana
