#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/descriptor.hpp"
#include "rpc/access.hpp"

struct ssl_ctx_st;

namespace hibana::detail::yarn {

/// Lines of text over TLS, with one caller at a time, whose first line must be the secret. Java
/// can speak this with no library, as it cannot gRPC.
///
/// All but `interrupt` is for one thread, which must block SIGPIPE.
class LineServer {
 public:
  using Wait = std::chrono::milliseconds;

  /// Given a name, it listens on all interfaces. Throws `JobError`.
  LineServer(const std::string& host, Access access);
  ~LineServer();

  [[nodiscard]] int port() const;
  [[nodiscard]] bool connected() const { return caller_ != nullptr; }

  /// Returns whether a caller with the secret came in that time.
  bool accept(Wait wait);
  /// Nothing if no line came in that time. This and `send` hang up on a caller that has gone.
  std::optional<std::string> receive(Wait wait);
  void send(std::string_view lines);

  /// Cuts the present or the next wait short.
  void interrupt() const;

 private:
  struct Caller;

  [[nodiscard]] bool await(int socket, Wait wait) const;
  bool admit(Caller& caller) const;

  Access access_;
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
  Descriptor listener_;
  Descriptor bell_;
  std::unique_ptr<Caller> caller_;
};

}  // namespace hibana::detail::yarn
