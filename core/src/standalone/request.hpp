#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "hibana/function_ref.hpp"
#include "hibana/stopwatch.hpp"
#include "standalone/line.hpp"
#include "standalone/masters.hpp"

namespace hibana::detail::standalone {

/// An application's place in the queue, for as long as this lives. It tells its claim to every
/// master, and fills in the places that any of them gives. No call waits for the network.
class Request {
 public:
  Request(const Masters& masters, Claim claim);
  ~Request();

  [[nodiscard]] Claim claim() const;
  void change(FunctionRef<void(Claim&)> edit);
  /// What to tell the user, if no slot has had a place for a while and the reason is a new one.
  std::optional<std::string> news_of_wait();

 private:
  void hear(const std::string& address, const Message& message);
  void tell();

  mutable std::mutex mutex_;
  Claim claim_;
  std::set<std::string> connected_;
  std::string wait_;
  std::string wait_told_;
  Stopwatch since_placed_;
  bool closing_ = false;  // Then no line may speak to another, which may be gone.
  std::list<Line> lines_;
};

}  // namespace hibana::detail::standalone
