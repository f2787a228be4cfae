#pragma once

// A host is a name or an IP address. An address is `HOST:PORT`, with an IPv6 host in brackets.

#include <string>

namespace hibana::detail {

inline constexpr const char* loopback = "127.0.0.1";

std::string this_host();
bool is_ip_address(const std::string& host);
std::string address_of(const std::string& host, int port);

/// The address as gRPC takes it, with a name looked up as the system does. Throws `JobError`.
std::string resolve(const std::string& address);

/// How others who can reach `address` should reach this machine: by its IP address on the route
/// there, or by its name if a name has led to loopback.
std::string host_towards(const std::string& address);

}  // namespace hibana::detail
