#pragma once

// One HTTP request and its answer.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/function_ref.hpp"

namespace hibana::detail {

struct WebRequest {
  bool only_reads = false;  ///< Whether it is a GET or a HEAD.
  std::string path;
  std::map<std::string, std::string> query;
  std::string host;
  std::string authorization;

  /// Empty if the query lacks it.
  [[nodiscard]] std::string parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found != query.end() ? found->second : "";
  }
};

struct WebAnswer {
  unsigned status = 200;
  std::string_view type = "text/plain; charset=utf-8";
  std::string body;
  std::string_view policy = "default-src 'none'";
};

inline WebAnswer refusal(unsigned status, const std::string& reason) {
  return {.status = status, .body = reason + '\n'};
}

/// The bytes to send back, or nothing while the request's head is not whole. One that is malformed
/// or over 32 KiB is refused here. A body is never read.
std::optional<std::string> respond(std::string_view received,
                                   FunctionRef<WebAnswer(const WebRequest&)> answer);

}  // namespace hibana::detail
