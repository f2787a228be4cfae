#pragma once

// What an executor and a worker say to each other over their socket. After `begin`, the executor
// only answers, so the two never write at once.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace hibana::python {

/// The head of a message, which `size` bytes follow.
struct Message {
  enum class Kind : std::int32_t {
    // To a worker.
    storage,  ///< The first message: keys and values, each ending in a zero byte.
    forget,   ///< No task will use the broadcast `value` again.
    begin,    ///< Runs the bytes on partition `index`, in `value` bytes of working memory.
    chunk,
    end_of_input,  ///< The next chunk is of the next parent.
    // From a worker. A `chunk` answers the first five.
    read,
    fetch,     ///< The broadcast `value`.
    load,      ///< The page `value`, which is dropped unless `index` is set.
    copy,      ///< The `local_copy` of a path.
    borrowed,  ///< Where to read a folder that was lent with the identity `value`.
    store,     ///< A chunk as the next page.
    output,    ///< A chunk of `value` elements for the target `index`.
    finished,  ///< With what was added to accumulators.
    failed,    ///< With an exception's type in the first `value` bytes, and then its account.
    refused,   ///< With the message of an `InputError`.
  };

  Kind kind = Kind::chunk;
  std::int32_t index = 0;
  std::int64_t value = 0;
  std::uint64_t size = 0;
};

/// The other end has gone.
struct Hangup {};

/// One end of the socket, which it does not own.
class Wire {
 public:
  /// `waiting` is called whenever a transfer is interrupted or times out, and may throw.
  explicit Wire(
      int socket, std::function<void()> waiting = [] {})
      : socket_(socket), waiting_(std::move(waiting)) {}

  void send(Message head, std::span<const std::string_view> parts = {}) const;
  void send(Message head, std::string_view bytes) const { send(head, std::span(&bytes, 1)); }

  [[nodiscard]] Message receive() const;
  void receive(std::span<char> bytes) const;
  [[nodiscard]] std::string receive_bytes(const Message& head) const;

 private:
  /// How much of a transfer is done, given its result.
  [[nodiscard]] std::size_t progress(std::ptrdiff_t result) const;

  int socket_;
  std::function<void()> waiting_;
};

}  // namespace hibana::python
