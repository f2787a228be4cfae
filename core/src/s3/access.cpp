#include "s3/access.hpp"

#include <fmt/format.h>

#include <charconv>
#include <initializer_list>

#include "cluster/process.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

std::string key_of(std::string_view name) { return fmt::format("hibana.s3.{}", name); }

std::string text_of(const StorageSettings& settings, std::string_view name) {
  const auto found = settings.find(key_of(name));
  return found != settings.end() ? found->second : "";
}

[[noreturn]] void refuse(std::string_view name, std::string_view form, std::string_view value) {
  throw InputError(fmt::format("{} takes {}, not \"{}\"", key_of(name), form, value));
}

bool switch_of(const StorageSettings& settings, std::string_view name, bool otherwise) {
  const std::string text = text_of(settings, name);
  if (text.empty()) return otherwise;
  if (text != "true" && text != "false") refuse(name, "true or false", text);
  return text == "true";
}

/// From `least` to 1000, and followed by `unit`.
int number_of(const StorageSettings& settings, std::string_view name, std::string_view unit,
              int otherwise, int least = 1) {
  const std::string text = text_of(settings, name);
  if (text.empty()) return otherwise;
  int number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (end != unit || number < least || number > 1000) {
    refuse(name, fmt::format("{1}{0} to 1000{0}", unit, least), text);
  }
  return number;
}

void set_endpoint(S3Access& access, std::string_view endpoint) {
  if (endpoint.contains('@')) throw InputError("the S3 endpoint must not hold a user or password");
  if (const std::size_t scheme = endpoint.find("://"); scheme != std::string_view::npos) {
    access.tls = endpoint.starts_with("https:");
    if (!access.tls && !endpoint.starts_with("http:")) {
      refuse("endpoint", "a URL such as https://store.example:9000", endpoint);
    }
    endpoint.remove_prefix(scheme + 3);
  }
  while (endpoint.ends_with('/')) endpoint.remove_suffix(1);
  access.endpoint = endpoint;
}

/// The copy of curl in Arrow knows only where the system that built it keeps them.
std::string authorities_of_this_machine() {
  for (const char* name : {"AWS_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (std::string path = variable(name); !path.empty()) return path;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (is_file(path)) return path;
  }
  return {};
}

}  // namespace

void capture_s3(StorageSettings& settings) {
  const auto take = [&](std::string_view name, std::initializer_list<const char*> variables) {
    for (const char* source : variables) {
      if (auto value = variable(source); !value.empty()) settings.emplace(key_of(name), value);
    }
  };
  take("endpoint", {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  take("region", {"AWS_REGION", "AWS_DEFAULT_REGION"});
  take("attempts", {"AWS_MAX_ATTEMPTS"});
  // The three belong together.
  if (settings.contains(key_of("access.key"))) return;
  take("access.key", {"AWS_ACCESS_KEY_ID"});
  take("secret.key", {"AWS_SECRET_ACCESS_KEY"});
  take("session.token", {"AWS_SESSION_TOKEN"});
}

int s3_takeover_seconds(const StorageSettings& settings) {
  return number_of(settings, "takeover", "s", 10, 0);
}

S3Access s3_access(const StorageSettings& settings) {
  s3_takeover_seconds(settings);  // A bad value must not wait for a commit to show.
  S3Access access{.tls = switch_of(settings, "tls", true),
                  .path_style = switch_of(settings, "path.style", true),
                  .region = text_of(settings, "region"),
                  .access_key = text_of(settings, "access.key"),
                  .secret_key = text_of(settings, "secret.key"),
                  .session_token = text_of(settings, "session.token"),
                  .anonymous = switch_of(settings, "anonymous", false),
                  .authorities = authorities_of_this_machine(),
                  .attempts = number_of(settings, "attempts", "", 8),
                  .timeout = static_cast<double>(number_of(settings, "timeout", "s", 60))};
  set_endpoint(access, text_of(settings, "endpoint"));
  if (!access.anonymous && access.access_key.empty() != access.secret_key.empty()) {
    throw InputError(
        "S3 needs both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or both hibana.s3.access.key "
        "and hibana.s3.secret.key");
  }
  return access;
}

}  // namespace hibana::detail
