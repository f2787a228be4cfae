#pragma once

#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/errors.hpp"
#include "hibana/loop/peer.hpp"

namespace hibana {

/// A loop partition's share of a dataset: one partition where the counts are equal, and otherwise
/// a run of consecutive ones. Each call reads it anew, so cache a dataset that is read twice.
template <class T>
class Input {
 public:
  Input(detail::Task& task, int parent) : task_(&task), parent_(parent) {}

  template <class Visit>
  void for_each(Visit visit) const {
    detail::for_each_element<T>(*task_, parent_, visit);
  }

  [[nodiscard]] std::vector<T> to_vector() const {
    detail::Claim claim(*task_);
    return detail::read_all<T>(*task_, parent_, claim);
  }

  /// The only element. A cached one, or another loop's result, is shared and not copied.
  [[nodiscard]] std::shared_ptr<const T> single() const {
    std::shared_ptr<const T> element;
    std::size_t count = 0;
    task_->read(parent_, [&](const detail::Batch& batch) {
      count += batch.size;
      if (batch.size != 1) return;
      const auto* first = static_cast<const T*>(batch.data);
      element = batch.owner ? std::shared_ptr<const T>(batch.owner, first)
                            : std::make_shared<const T>(std::move(const_cast<T&>(*first)));
    });
    if (count != 1) {
      throw JobError("a loop expected one element in its partition of an input and found " +
                     std::to_string(count));
    }
    return element;
  }

 private:
  detail::Task* task_;
  int parent_;
};

namespace detail {

/// What travels in place of a dataset argument.
template <class T>
struct InputSlot {
  int parent;
};

template <class Arg>
Arg to_slot(Arg arg, std::vector<Parent>& /*parents*/) {
  return arg;
}
template <class T>
InputSlot<T> to_slot(Dataset<T> dataset, std::vector<Parent>& parents) {
  parents.push_back(dataset.node());
  return {static_cast<int>(parents.size()) - 1};
}

template <class Arg>
const Arg& from_slot(const Arg& arg, Task& /*task*/) {
  return arg;
}
template <class T>
Input<T> from_slot(const InputSlot<T>& slot, Task& task) {
  return {task, slot.parent};
}

template <class Out>
struct RunBody {
  template <class Body, class... Slots>
  static Rounds<Sheet> operator()(Task& task, Peer& peer, const Body& body, const Slots&... slots) {
    const std::tuple<Peer&, decltype(from_slot(slots, task))...> args{peer,
                                                                      from_slot(slots, task)...};
    Block<Out> block;
    block.emplace_back(co_await std::apply(body, args));
    const std::size_t bytes = footprint(block);
    co_return Sheet::of(std::move(block), bytes);
  }
};

}  // namespace detail

/// Runs `body(peer, args...)` for all partitions at once, each staying on its executor and talking
/// to the others through its `Peer`, with the driver off the path. A `Dataset<T>` among `args`
/// arrives as an `Input<T>`. The result is a lazy dataset with what each partition returned, kept
/// where it was made; if part of it is lost, the loop is replayed.
///
///     Rounds<long> total(Peer& peer, const Input<long>& numbers) {
///       long mine = 0;
///       numbers.for_each([&](long n) { mine += n; });
///       co_return co_await peer.sum(mine);
///     }
///     auto totals = resident_loop(context, 4, fn<total>, numbers);
template <class Body, class... Args>
auto resident_loop(Context& context, int partitions, Body body, Args... args) {
  std::vector<detail::Parent> parents;
  using Slots = std::tuple<decltype(detail::to_slot(std::move(args), parents))...>;
  Slots slots{detail::to_slot(std::move(args), parents)...};  // Braces evaluate in order.
  return std::apply(
      [&](auto&... slot) {
        using Out =
            decltype(body(std::declval<Peer&>(),
                          detail::from_slot(slot, std::declval<detail::Task&>())...))::value_type;
        auto loop = detail::make_node(
            context, "loop", partitions,
            detail::Resident::bind(detail::RunBody<Out>{}, body, std::move(slot)...),
            std::move(parents));
        const int count = detail::partitions_of(*loop);
        return Dataset<Out>(detail::make_node(context, "loop result", count,
                                              detail::Stream::bind(detail::ReplayBlocks<Out>{}),
                                              {loop}));
      },
      slots);
}

}  // namespace hibana
