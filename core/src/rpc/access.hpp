#pragma once

#include <string>

namespace hibana::detail {

/// What an application's processes need to call each other. It never goes in an argument list.
struct Access {
  /// A caller proves itself with this, and only once the server has proved itself.
  std::string secret;
  /// In PEM. All of the application's servers show this certificate, and its callers trust no
  /// other. With none there is no TLS, and nothing may leave loopback.
  std::string certificate;
  std::string private_key;
  /// The seconds after which a silent connection between hosts is given up.
  double patience = 0;

  [[nodiscard]] bool encrypted() const { return !certificate.empty(); }
};

/// The name in every application's certificate, whichever host shows it.
inline constexpr const char* certified_name = "hibana.invalid";

/// A new secret, for processes on one machine.
Access new_loopback_access();
/// A new secret, key and certificate.
Access new_network_access(double patience);

}  // namespace hibana::detail
