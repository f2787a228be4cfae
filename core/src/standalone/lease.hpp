#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "cluster/ticket.hpp"
#include "standalone/line.hpp"

namespace hibana::detail::standalone {

/// A driver's hold on one slot, which is a call to its worker. No master has a part in it, and the
/// worker ends the executor when the call ends. What the executor prints comes out of this process.
class Lease {
 public:
  enum class Answer : std::uint8_t { awaited, accepted, no_room };

  Lease(const std::string& worker, const Access& access, const Take& take);

  void run(const Ticket& ticket) { line_.say(Bytes{bytes_of(ticket)}); }
  /// The worker passes on the executor's last output, and then ends the call.
  void stop() { line_.say(Stop{}); }
  [[nodiscard]] bool over() const { return line_.over(); }

  [[nodiscard]] Answer answer() const;
  /// How it ended, if it has.
  [[nodiscard]] std::optional<Loss> fate() const;

 private:
  void hear(const Message& message);
  void settle(Answer answer);
  void end(Loss loss);

  std::string worker_;
  std::string last_errors_;  // For the line's thread alone.
  mutable std::mutex mutex_;
  Answer answer_ = Answer::awaited;
  std::optional<Loss> fate_;
  Line line_;
};

}  // namespace hibana::detail::standalone
