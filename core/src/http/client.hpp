#pragma once

// HTTP for the services of clusters, through libcurl, which the first request loads.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/errors.hpp"

namespace hibana::detail::http {

/// Give the text, or else the path of a file. With neither, there is none.
struct Pem {
  std::string text = {};
  std::string file = {};
};

struct ClientOptions {
  Pem authority = {};  ///< Whom to trust. With none, it is whom the system trusts.
  Pem certificate = {};
  Pem key = {};
  bool verify = true;
  /// Whether to answer a demand for SPNEGO with the Kerberos ticket that `kinit` left.
  bool kerberos = false;
  /// Whether to heed `https_proxy` and its kin.
  bool proxy = false;
};

/// A request's body that is not in memory.
struct LargeBody {
  std::uint64_t size = 0;
  /// Fills some of the span from that offset, and returns how much. It may throw.
  std::function<std::size_t(std::uint64_t, std::span<char>)> read_at = {};
};

struct Request {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers = {};  ///< Each is `Name: value`.
  std::string_view body = {};
  std::string bearer_token = {};
  /// The method and the body are kept. The token goes to no other host.
  bool follow_redirects = false;
  int connect_seconds = 10;
  /// It fails once nothing has been sent or received for about this long; 0 is never.
  int silence_seconds = 60;
  /// Once this is stopped, the request throws `Cancelled` within a second.
  std::stop_token stop = {};
  LargeBody large_body = {};  ///< In place of `body`.
};

struct Response {
  int status = 0;
  std::string body = {};
  std::string location = {};  ///< Where a redirect that was not followed leads.
  std::size_t size = 0;       ///< How much of the body went to a span or a sink.

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
};

/// No whole answer came, and another attempt may fare better. The message names the host.
class Fault : public JobError {
 public:
  explicit Fault(const std::string& message, bool sent = true) : JobError(message), sent_(sent) {}

  /// False if the server cannot have acted on the request.
  [[nodiscard]] bool sent() const { return sent_; }

 private:
  bool sent_;
};

/// Any number of threads may use it at once, and it keeps their connections. A request is made
/// once (see http/retrying.hpp), and any status is an answer. A bad URL or certificate is an
/// `InputError`.
class Client {
 public:
  /// Takes the next piece of a body, and returns whether it wants more. It may throw.
  using Sink = std::function<bool(std::string_view)>;

  explicit Client(ClientOptions options = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  Response send(const Request& request) const;
  /// With these two, only an answer that is not `ok` has a `body`. What `out` cannot hold is lost.
  Response receive(const Request& request, std::span<char> out) const;
  Response stream(const Request& request, const Sink& sink) const;

 private:
  class Handles;
  ClientOptions options_;
  std::unique_ptr<Handles> handles_;
};

/// For a part of a URL: all but letters, digits, `-._~` and the characters of `kept` become `%XX`.
[[nodiscard]] std::string escape(std::string_view text, std::string_view kept = {});
/// `SCHEME://HOST:PORT`, which unlike the rest of a URL holds no secret.
[[nodiscard]] std::string origin_of(std::string_view url);

}  // namespace hibana::detail::http
