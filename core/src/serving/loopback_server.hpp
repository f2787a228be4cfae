#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "cluster/descriptor.hpp"

namespace hibana::detail {

/// Answers each connection once, all on one thread that waits for no client. So a slow or silent
/// one holds up neither the others nor the end of the program.
class LoopbackServer {
 public:
  /// Gets all that has come so far, and gives the answer once there is one. It must give one
  /// before that grows large.
  using Responder = std::function<std::optional<std::string>(std::string_view)>;

  /// Listens at `port` or the next free one; 0 is any. Throws `JobError`.
  LoopbackServer(int port, Responder responder);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  [[nodiscard]] int port() const;

 private:
  void serve() const;

  Responder responder_;
  Descriptor listener_;
  Descriptor bell_;
  std::thread thread_;
};

}  // namespace hibana::detail
