#pragma once

#include <string>
#include <string_view>

namespace hibana::detail {

/// 256 bits from the kernel, in hexadecimal.
std::string random_token();
/// Compares in a time that does not depend on where the two differ.
bool same_secret(std::string_view offered, std::string_view secret);
/// The linker's fingerprint of the running program.
std::string build_id();

}  // namespace hibana::detail
