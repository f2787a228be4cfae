#pragma once

#include "http/client.hpp"
#include "http/curl.hpp"

namespace hibana::detail::http {

/// Makes one request on a handle that no other thread is using. `sink` may be empty.
Response transfer(CURL* handle, const ClientOptions& options, const Request& request,
                  const Client::Sink& sink);

}  // namespace hibana::detail::http
