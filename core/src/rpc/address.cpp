#include "rpc/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

struct Endpoint {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  std::string host() {
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(get(), size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return text.data();
  }
};

std::string port_of(const std::string& address) { return address.substr(address.rfind(':') + 1); }

/// The first that the system gives, which is the one that it prefers.
Endpoint look_up(const std::string& address) {
  std::string host = address.substr(0, address.rfind(':'));
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port_of(address).c_str(), nullptr, &found)) {
    throw JobError(
        fmt::format("{} cannot find the host \"{}\": {}; set hibana.driver.host to an "
                    "address of the driver that all nodes can reach",
                    this_host(), host, gai_strerror(error)));
  }
  Endpoint endpoint{.size = found->ai_addrlen};
  std::memcpy(&endpoint.storage, found->ai_addr, endpoint.size);
  freeaddrinfo(found);
  return endpoint;
}

}  // namespace

std::string this_host() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

bool is_ip_address(const std::string& host) {
  in6_addr unused{};
  return inet_pton(AF_INET, host.c_str(), &unused) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &unused) == 1;
}

std::string address_of(const std::string& host, int port) {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

// gRPC's own resolver knows only DNS and /etc/hosts, and clusters often name their nodes otherwise.
std::string resolve(const std::string& address) {
  if (address.starts_with(std::string(loopback) + ':')) return "ipv4:" + address;
  const std::string host = look_up(address).host();
  return (host.contains(':') ? "ipv6:" : "ipv4:") + address_of(host, std::stoi(port_of(address)));
}

// Connecting a datagram socket picks a route and sends nothing.
std::string host_towards(const std::string& address) {
  if (address.starts_with(std::string(loopback) + ':')) return loopback;
  Endpoint theirs = look_up(address);
  Endpoint ours;
  const int probe = socket(theirs.storage.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const bool routed = ::connect(probe, theirs.get(), theirs.size) == 0 &&
                      getsockname(probe, ours.get(), &ours.size) == 0;
  close(probe);
  const std::string host = routed ? ours.host() : loopback;
  return host.starts_with("127.") || host == "::1" ? this_host() : host;
}

}  // namespace hibana::detail
