#pragma once

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hibana/events.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/loop/rounds.hpp"
#include "hibana/serial/parcel.hpp"

namespace hibana {

/// One read-only value from each partition, in partition order.
template <class T>
using Gathered = std::vector<std::shared_ptr<const T>>;

template <class Message, class Summary>
struct Delivery {
  std::vector<Message> inbox;
  Gathered<Summary> summaries;
};

/// One partition's end of a resident loop. Every `co_await` below is a round: all partitions must
/// make the same calls, with the same types, in the same order.
class Peer {
 public:
  virtual ~Peer() = default;

  [[nodiscard]] virtual int index() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// The size of OpenMP team that this partition may use.
  [[nodiscard]] virtual int threads() const = 0;
  /// How many executors share the loop. With more than one, rounds and bytes cost more.
  [[nodiscard]] virtual int executors() const = 0;

  /// Sends `outgoing[p]` to partition `p`, and returns what each partition sent to this one.
  template <class Message>
  Rounds<std::vector<Message>> exchange(std::vector<Message> outgoing) {
    Mail mail{.letters = wrap(outgoing), .notices = {}};
    co_await Round{*this, mail};
    unwrap(mail, outgoing);
    co_return std::move(outgoing);
  }

  /// Returns every partition's `value`. A process holds each once, whatever its partition count.
  template <class T>
  Rounds<Gathered<T>> all_gather(T value) {
    Mail mail;
    mail.notices.push_back(detail::Parcel::of(std::move(value)));
    co_await Round{*this, mail};
    co_return share<T>(mail);
  }

  /// Both in one round: messages, with aggregates or a vote to stop riding along.
  template <class Message, class Summary>
  Rounds<Delivery<Message, Summary>> exchange(std::vector<Message> outgoing, Summary summary) {
    Mail mail{.letters = wrap(outgoing), .notices = {}};
    mail.notices.push_back(detail::Parcel::of(std::move(summary)));
    co_await Round{*this, mail};
    unwrap(mail, outgoing);
    co_return Delivery<Message, Summary>{std::move(outgoing), share<Summary>(mail)};
  }

  /// The sum of every partition's `value`, added in partition order.
  template <class T>
  Rounds<T> sum(T value) {
    const auto parts = co_await all_gather(std::move(value));
    T total = *parts[0];
    for (std::size_t p = 1; p < parts.size(); ++p) total += *parts[p];
    co_return total;
  }

  /// Call this just before iterating. After an executor or the driver is lost the body runs again
  /// from its start, and this replaces `state` with what the last `checkpoint` after it stored, if
  /// any did.
  template <class... State>
  bool restore(State&... state) {
    return read_checkpoint([&](Reader& in) { ((state = decode<State>(in)), ...); });
  }

  /// A point at which `state` is all that the loop needs to go on from `restore`. It costs nothing
  /// unless a checkpoint is due, which it is for all partitions alike.
  template <class... State>
  Rounds<> checkpoint(const State&... state) {
    if (!checkpoint_due()) co_return;
    std::string error = write_checkpoint([&](Writer& out) { (encode(out, state), ...); });
    commit_checkpoint(co_await all_gather(std::move(error)));
  }

  /// States what this partition will hold at its peak. Throws a `JobError` with the figures if the
  /// executor's partitions together pass its memory, since a loop's state does not spill.
  virtual void require_memory(std::uint64_t bytes, std::string_view purpose) = 0;

  /// Adds to the event stream. Usually only partition 0 does.
  virtual void publish(EventBody event) = 0;

 protected:
  /// Going out, a letter for each partition (or none) and one notice for all (or none). Coming
  /// back, the letter and the notice from each.
  struct Mail {
    std::vector<detail::Parcel> letters;
    std::vector<detail::Parcel> notices;
  };

  /// Ends this partition's round. `mail` is refilled before `next` is resumed.
  virtual void end_round(Mail& mail, std::coroutine_handle<> next) noexcept = 0;
  virtual bool read_checkpoint(FunctionRef<void(Reader&)> read) = 0;
  [[nodiscard]] virtual bool checkpoint_due() const = 0;
  /// Returns why it could not, or nothing.
  virtual std::string write_checkpoint(FunctionRef<void(Writer&)> write) = 0;
  virtual void commit_checkpoint(const Gathered<std::string>& errors) = 0;

 private:
  struct Round {
    Peer& peer;
    Mail& mail;
    [[nodiscard]] static bool await_ready() { return false; }
    void await_suspend(std::coroutine_handle<> next) const { peer.end_round(mail, next); }
    static void await_resume() {}
  };

  void check_one_each(std::size_t messages) const;

  template <class Message>
  std::vector<detail::Parcel> wrap(std::vector<Message>& messages) const {
    check_one_each(messages.size());
    std::vector<detail::Parcel> letters;
    letters.reserve(messages.size());
    for (auto&& message : messages)
      letters.push_back(detail::Parcel::of<Message>(std::move(message)));
    return letters;
  }

  template <class Message>
  static void unwrap(Mail& mail, std::vector<Message>& messages) {
    for (std::size_t p = 0; p < messages.size(); ++p) {
      messages[p] = std::move(mail.letters[p]).take<Message>();
    }
  }

  template <class T>
  static Gathered<T> share(const Mail& mail) {
    Gathered<T> values;
    values.reserve(mail.notices.size());
    for (const auto& notice : mail.notices) values.push_back(notice.share<T>());
    return values;
  }
};

}  // namespace hibana
