#pragma once

// One file holds a cluster's secret, and the certificate and key of its masters and workers. A
// caller trusts only that certificate, so the secret is shown to nobody who lacks the file.

#include <string>

#include "rpc/access.hpp"

namespace hibana::detail::standalone {

inline constexpr const char* secret_variable = "HIBANA_SECRET_FILE";

/// An absolute path. The file may not exist.
std::string secret_file();
/// Returns false, and leaves it alone, if there is one already.
bool make_secret_file(const std::string& path);
/// Throws `InputError` if it is missing, is no such file, or is open to other users.
Access read_secret_file(const std::string& path);

}  // namespace hibana::detail::standalone
