#include "kubernetes/api.hpp"

#include <fmt/format.h>

#include "cluster/process.hpp"
#include "http/retrying.hpp"
#include "kubernetes/credentials.hpp"
#include "text/base64.hpp"

namespace hibana::detail::kubernetes {
namespace {

/// Tickets go to the server, so without TLS it must be on this machine, as `kubectl proxy` is.
void require_privacy(const std::string& server) {
  if (server.starts_with("https://")) return;
  const std::string origin = http::origin_of(server);
  const std::string host = origin.substr(0, origin.rfind(':'));
  if (host == "http://127.0.0.1" || host == "http://localhost" || host == "http://[::1]") return;
  throw InputError(server + " has no TLS, which a Kubernetes server on another machine must have");
}

}  // namespace

std::string Reply::message() const {
  const std::string said = text_at(parse(body), "message");
  return on_one_line(said.empty() ? fmt::format("status {}: {}", status, body.substr(0, 200))
                                  : said);
}

Json Reply::object() const {
  if (ok()) return parse(body);
  if (may_pass()) throw JobError("Kubernetes failed: " + message());
  throw InputError("Kubernetes refused: " + message());
}

Api::Api(const Wish& wish) : account_(Account::find(wish)) {
  require_privacy(account_.server);
  sign_in();
}

void Api::sign_in() {
  if (!account_.server.starts_with("https://")) return;  // Like kubectl, it then shows nothing.
  const Credentials credentials = credentials_of(account_);
  token_ = credentials.token;
  client_ = http::Client(
      {.authority = {from_base64(text_at(account_.cluster, "certificate-authority-data"))},
       .certificate = {credentials.certificate},
       .key = {credentials.key},
       .verify = at(account_.cluster, "insecure-skip-tls-verify") != true,
       .proxy = !account_.context.empty()});
}

Reply Api::call(const char* method, const std::string& path, const Json& body) {
  const std::string space =
      path.starts_with('/')
          ? ""
          : fmt::format("/{}/v1/namespaces/{}/", path.starts_with("jobs") ? "apis/batch" : "api",
                        account_.space);
  const std::string text = body.is_null() ? "" : dump(body);
  http::Request request{
      .method = method, .url = account_.server + space + path, .body = text, .silence_seconds = 30};
  request.headers = {request.method == "PATCH" ? "Content-Type: application/merge-patch+json"
                                               : "Content-Type: application/json"};
  if (Reply reply = send(request); reply.status != 401) return reply;
  sign_in();  // Tokens expire, and their files and plugins then have new ones.
  if (Reply reply = send(request); reply.status != 401) return reply;
  throw InputError(fmt::format(
      "{} does not accept the credentials of {}; log in again, or renew them", account_.server,
      account_.context.empty() ? "this pod's service account" : "the context " + account_.context));
}

// A POST that may have been carried out is not repeated.
Reply Api::send(http::Request request) {
  request.bearer_token = token_;
  for (http::Pauses pauses({.seconds = 3});;) {
    try {
      http::Response answer = client_.send(request);
      const bool again =
          request.method == "POST" ? answer.status == 429 : http::is_transient(answer.status);
      if (!again || !pauses.wait()) return {answer.status, std::move(answer.body)};
    } catch (const http::Fault& fault) {
      if ((request.method == "POST" && fault.sent()) || !pauses.wait()) {
        throw JobError(fmt::format("Kubernetes does not answer at {}", fault.what()));
      }
    }
  }
}

void Api::remove(const std::string& path) {
  const Reply reply = call("DELETE", path + "?propagationPolicy=Background");
  if (reply.status != 404) reply.object();
}

}  // namespace hibana::detail::kubernetes
