#pragma once

// Hibana's use of gRPC, behind an interface that needs none of its headers. Servers refuse any
// call that lacks the application's secret, and nothing leaves loopback without TLS.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hibana/serial/bytes.hpp"
#include "rpc/access.hpp"
#include "rpc/address.hpp"

namespace hibana::detail {

/// One call: messages of any size, in order, both ways. One thread may send while another receives.
class Connection {
 public:
  virtual ~Connection() = default;
  /// False if the other side is gone.
  virtual bool send(Chunks message) = 0;
  /// Nothing if the other side is gone.
  virtual std::optional<Chunks> receive() = 0;
  /// It rises as a long message comes in. Safe from any thread.
  [[nodiscard]] virtual std::uint64_t chunks_received() const = 0;
};

/// The end of a call that made it.
class Caller : public Connection {
 public:
  /// Why `receive` gave nothing, such as a refusal. Ask once, while no thread sends.
  virtual std::string cause_of_end() = 0;
  /// Breaks the call off, and so wakes whoever sends or receives. Safe from any thread.
  virtual void cancel() = 0;
};

/// The calls of `wire.proto`.
enum class Call : std::uint8_t { join, post, fetch, files, cluster };

class Server {
 public:
  /// Runs on a thread of its own for each call, which ends when it returns. It must not throw.
  using Handler = std::function<void(Call, Connection&)>;

  /// Destroying it breaks off the open calls and waits for their handlers.
  virtual ~Server() = default;
  [[nodiscard]] virtual const std::string& address() const = 0;
};

/// Listens on `host` if that is an IP address. If it is a name, which others may resolve otherwise
/// than this machine does, listens on every interface. Port 0 is any free one.
std::unique_ptr<Server> listen(const std::string& host, const Access& access,
                               Server::Handler handler, int port = 0);
/// For `Call::cluster` it does not wait for the other side, and the caller must be first to send.
std::unique_ptr<Caller> connect(const std::string& address, const Access& access, Call call);

/// What an executor says first, in a form that every build can read.
struct Hello {
  int executor = 0;
  std::string build_id;
  std::string address;
  int process = 0;
  std::string host;
};

/// What an executor sends to show that it is alive. No report is empty.
inline Chunks heartbeat() { return {std::string()}; }

Chunks write_hello(const Hello& hello);
std::optional<Hello> read_hello(const Chunks& message);

}  // namespace hibana::detail
