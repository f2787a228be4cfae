// Who may ask, what they get, and how the owner learns the address.

#include "serving/site.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "cluster/secret.hpp"
#include "cluster/staging.hpp"
#include "hibana/ascii.hpp"
#include "hibana/page.hpp"
#include "hibana/page_switch.hpp"
#include "rpc/address.hpp"
#include "serving/exchange.hpp"
#include "serving/loopback_server.hpp"
#include "serving/metrics.hpp"
#include "storage/local.hpp"
#include "submit/record.hpp"

namespace hibana {
namespace detail {
namespace {

/// Another name means that a web site has had its own lead here. Any port may, by a tunnel.
bool names_loopback(std::string_view host) {
  const std::string name =
      in_lower_case(std::string(host.ends_with(']') ? host : host.substr(0, host.rfind(':'))));
  return name == loopback || name == "localhost" || name == "[::1]";
}

/// No cookie carries the token, since a browser would send that to every port of the host.
bool has_token(const WebRequest& request, std::string_view token) {
  constexpr std::string_view scheme = "bearer ";
  const std::string& header = request.authorization;
  const bool borne = in_lower_case(header.substr(0, scheme.size())) == scheme;
  return same_secret(borne ? header.substr(scheme.size()) : request.parameter("token"), token);
}

WebAnswer content_for(const WebRequest& request, Site& site) {
  if (request.path == "/") {
    return {.type = "text/html; charset=utf-8",
            .body = std::string(served_page()),
            .policy = page_policy()};
  }
  if (request.path != "/data.json" && request.path != "/metrics") {
    return refusal(404, "there are only /, /data.json and /metrics");
  }
  const Overview* run = site.run_named(request.parameter("run"));
  if (request.path == "/data.json") {
    return {.type = "application/json",
            .body = run != nullptr ? run->json(request.parameter("revision")) : site.list()};
  }
  if (run == nullptr) return refusal(404, "there are several runs here; add run=ID");
  return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics_of(run->totals())};
}

WebAnswer answer_to(const WebRequest& request, Site& site, std::string_view token) try {
  if (!names_loopback(request.host)) return refusal(403, "ask for 127.0.0.1 or localhost");
  if (!has_token(request, token)) {
    return refusal(401, "this page needs its token; use the whole address that Hibana gave");
  }
  if (!request.only_reads) return refusal(405, "this page only answers GET and HEAD");
  return content_for(request, site);
} catch (const InputError& error) {
  return refusal(404, error.what());
} catch (const std::exception& error) {
  return refusal(500, error.what());
}

class Page final : public ServedPage {
 public:
  Page(std::shared_ptr<Site> site, int port, std::string file)
      : site_(std::move(site)), wanted_file_(std::move(file)), port_(port) {
    switch_on();
  }

  void switch_on() {
    const std::scoped_lock lock(mutex_);
    if (server_) return;
    server_.emplace(port_, [this](std::string_view received) {
      return respond(received,
                     [&](const WebRequest& request) { return answer_to(request, *site_, token_); });
    });
    port_ = server_->port();
    if (!wanted_file_.empty()) keep_address_in(wanted_file_);
  }

  void switch_off() {
    const std::scoped_lock lock(mutex_);
    file_.reset();
    server_.reset();
  }

  [[nodiscard]] std::string address() const override {
    return fmt::format("http://{}:{}/?token={}", loopback, port_.load(), token_);
  }

  std::string directions() override {
    if (isatty(STDERR_FILENO) != 0) return "the page is at " + address();
    const std::string place =
        fmt::format("the page is at port {} of {}", port_.load(), this_host());
    const std::scoped_lock lock(mutex_);
    if (!file_) {
      const auto file =
          fmt::format("{}/hibana-page-{}", temporary_root(), random_token().substr(0, 16));
      if (const int error = keep_address_in(file)) {
        return fmt::format("{}, but its address cannot be kept: {}", place,
                           cannot_write(file, error));
      }
    }
    return fmt::format("{}, and its address is in {}", place, path_);
  }

 private:
  /// Returns `errno`, or 0.
  int keep_address_in(const std::string& path) {
    const int opened = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (opened < 0) return errno;
    const Descriptor file(opened, path);
    file_.emplace(path_ = path);
    const std::string line = address() + '\n';
    errno = ENOSPC;
    if (write(file.get(), line.data(), line.size()) == std::ssize(line)) return 0;
    const int error = errno;
    file_.reset();
    return error;
  }

  const std::string token_ = random_token().substr(0, 32);
  const std::shared_ptr<Site> site_;
  const std::string wanted_file_;
  std::atomic<int> port_;
  std::optional<LoopbackServer> server_;
  std::mutex mutex_;
  std::string path_;
  std::optional<TemporaryPath> file_;
};

}  // namespace

std::unique_ptr<ServedPage> serve(std::shared_ptr<Site> site, int port, const std::string& file) {
  return std::make_unique<Page>(std::move(site), port, file);
}

}  // namespace detail

void switch_page(ServedPage& page, bool on) {
  auto& served = dynamic_cast<detail::Page&>(page);
  on ? served.switch_on() : served.switch_off();
}

std::string page_file_of(const std::string& application_id) {
  const std::string staging = detail::ApplicationRecord::open(application_id).get("staging");
  const std::string file = staging + '/' + detail::page_file_name;
  return !staging.empty() && is_file(file) ? file : "";
}

}  // namespace hibana
