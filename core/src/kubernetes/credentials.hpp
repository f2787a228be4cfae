#pragma once

#include <string>

#include "kubernetes/account.hpp"

namespace hibana::detail::kubernetes {

struct Credentials {
  std::string token;
  std::string certificate;  ///< In PEM, as is `key`.
  std::string key;
};

/// Reads any file of a token and runs any plugin, so another call may give newer ones. Throws
/// `InputError`.
Credentials credentials_of(const Account& account);

}  // namespace hibana::detail::kubernetes
