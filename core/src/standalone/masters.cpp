#include "standalone/masters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/standalone.hpp"
#include "rpc/address.hpp"

namespace hibana::detail::standalone {
namespace {

/// From `HOST`, `HOST:PORT`, `[IPV6]` or `[IPV6]:PORT`.
std::optional<std::string> address_in(std::string_view text) {
  std::uint16_t port = standalone_port;
  if (const auto colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), port);
    if (error != std::errc() || end != text.end() || port == 0) return std::nullopt;
    text = text.substr(0, colon);
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  const std::string host(bracketed ? text.substr(1, text.size() - 2) : text);
  if (host.empty() || host.find_first_of(bracketed ? "/[]" : "/[]:") != host.npos) return {};
  return address_of(host, port);
}

[[noreturn]] void refuse(const std::string& url) {
  throw InputError(fmt::format(
      "\"{}\" is not hibana://HOST[:PORT], with any standby's HOST[:PORT] after a comma", url));
}

std::vector<std::string> addresses_in(const std::string& url) {
  std::string text = url;
  std::erase(text, ' ');
  if (!text.starts_with(standalone_scheme)) refuse(url);
  text.erase(0, standalone_scheme.size());
  if (text.ends_with('/')) text.pop_back();
  std::vector<std::string> addresses;
  for (const auto part : text | std::views::split(',')) {
    const auto address = address_in(std::string_view(part));
    if (!address) refuse(url);
    if (!std::ranges::contains(addresses, *address)) addresses.push_back(*address);
  }
  if (addresses.empty()) refuse(url);
  return addresses;
}

}  // namespace

Masters::Masters(std::string cluster_url, std::string file)
    : url(std::move(cluster_url)),
      addresses(addresses_in(url)),
      secret_path(std::move(file)),
      access(read_secret_file(secret_path)) {}

std::string Masters::own_host() const {
  for (const std::string& address : addresses) {
    try {
      return host_towards(address);
    } catch (const JobError&) {
      // A master that is down may have lost its name.
    }
  }
  throw InputError(fmt::format("{} cannot find any host of {}", this_host(), url));
}

// gRPC has no code for a certificate that is not trusted.
void Masters::require_same_secret(const std::string& address, const std::string& cause) const {
  if (!cause.contains("certificate verify failed") && !cause.starts_with("refused: the secret"))
    return;
  throw InputError(
      fmt::format("the secret in {} is not that of {}; copy the master's file, or name it in {}",
                  secret_path, address, secret_variable));
}

}  // namespace hibana::detail::standalone
