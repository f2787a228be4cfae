#include "http/retrying.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "cluster/rest.hpp"

namespace hibana::detail::http {

bool is_transient(int status) {
  return status == 408 || status == 429 || status == 502 || status == 503 || status == 504;
}

bool Pauses::wait() {
  using Seconds = std::chrono::duration<double>;
  const double now = Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (first_fault_ == 0) first_fault_ = now;
  const double left = first_fault_ + patience_.seconds - now;
  if (left <= 0) return false;

  // Clients that failed together must not all come back together.
  std::random_device chance;
  const Seconds pause(std::min(left, std::uniform_real_distribution(next_ / 2, next_)(chance)));
  next_ = std::min(2 * next_, 2.0);
  return rest(patience_.stop, pause.count());
}

Response send_patiently(const Client& client, const Request& request, double seconds) {
  const auto attempt = [&] {
    Response response = client.send(request);
    if (!is_transient(response.status)) return response;
    throw Fault(fmt::format("{} answers with status {}", origin_of(request.url), response.status));
  };
  return retrying(attempt, {seconds, request.stop});
}

}  // namespace hibana::detail::http
