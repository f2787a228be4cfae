#pragma once

#include <string>

#include "http/client.hpp"
#include "kubernetes/account.hpp"

namespace hibana::detail::kubernetes {

struct Reply {
  int status = 0;
  std::string body;

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
  /// Whether a refusal is of the moment, so that another try may do better.
  [[nodiscard]] bool may_pass() const { return status == 409 || status == 429 || status >= 500; }
  /// The server's reason for a refusal.
  [[nodiscard]] std::string message() const;
  /// Throws unless it is `ok`: `JobError` if it `may_pass`, and else `InputError`.
  Json object() const;
};

/// The API server, for one thread at a time. A call throws `JobError` if there is no answer, and
/// `InputError` if the credentials are refused.
class Api {
 public:
  explicit Api(const Wish& wish);

  [[nodiscard]] const Account& account() const { return account_; }

  /// A path that begins with `/` is whole. Any other, such as `jobs/NAME`, is in the namespace.
  Reply call(const char* method, const std::string& path, const Json& body = nullptr);
  /// With all that it owns. It need not exist.
  void remove(const std::string& path);

 private:
  void sign_in();
  Reply send(http::Request request);

  Account account_;
  std::string token_;
  http::Client client_;
};

}  // namespace hibana::detail::kubernetes
