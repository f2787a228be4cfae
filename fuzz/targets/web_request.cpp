// What a client has sent to a page's server.

#include "serving/exchange.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

void run(std::string_view input) {
  const auto answer = detail::respond(input, [](const detail::WebRequest& request) {
    return detail::WebAnswer{.body = request.parameter("run")};
  });
  expect(answer ? answer->starts_with("HTTP/1.1 ") : input.size() < std::size_t{32} << 10U);
}

std::vector<std::string> make_seeds() {
  return {"GET /data.json?token=0f&run=a%2Fb+c HTTP/1.1\r\nHost: localhost:4040\r\n\r\n",
          "HEAD /metrics HTTP/1.0\r\nAuthorization: Bearer 0f\r\n\r\n",
          "POST / HTTP/1.1\r\nHost: [::1]\r\nContent-Length: 2\r\n\r\nab"};
}

}  // namespace

const Target web_request{"web_request", run, make_seeds};

}  // namespace hibana::fuzz
