#include "client.hpp"

#include <arrow/util/io_util.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <random>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

namespace fs = arrow::fs;

/// The exit waits for any request under way, such as that of an event log which was given up.
std::atomic<bool> exiting;

/// The SDK's own strategies stop retrying once many requests have failed, which is when a job
/// with many tasks needs it most.
class Retries final : public fs::S3RetryStrategy {
 public:
  explicit Retries(int attempts) : attempts_(attempts) {}

  bool ShouldRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    return error.should_retry && retries + 1 < attempts_ && !exiting;
  }

  std::int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/,
                                             std::int64_t retries) override {
    const std::int64_t longest = std::int64_t{100} << std::min<std::int64_t>(retries, 6);
    return (longest / 2) + (std::random_device()() % (longest / 2));
  }

 private:
  int attempts_;
};

void start_sdk() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (fs::IsS3Initialized()) return;  // By pyarrow.
    auto options = fs::S3GlobalOptions::Defaults();
    struct sigaction current{};
    sigaction(SIGPIPE, nullptr, &current);
    options.install_sigpipe_handler = current.sa_handler == SIG_DFL;
    (void)fs::InitializeS3(options);  // If it failed, making a client does.
  });
}

/// The SDK crashes unless it is stopped before its statics go. Those that a client needs exist
/// once one has been made, so a handler that is added then runs ahead of their destructors.
void stop_sdk_at_exit() {
  static const pid_t owner = [] {
    std::atexit([] {
      exiting = true;
      if (getpid() == owner) (void)fs::EnsureS3Finalized();
    });
    return getpid();
  }();
}

fs::S3Options options_of(const std::string& bucket, const S3Access& access) {
  fs::S3Options options = access.anonymous ? fs::S3Options::Anonymous()
                          : access.access_key.empty()
                              ? fs::S3Options::Defaults()
                              : fs::S3Options::FromAccessKey(access.access_key, access.secret_key,
                                                             access.session_token);
  options.endpoint_override = access.endpoint;
  options.scheme = access.tls ? "https" : "http";
  options.force_virtual_addressing = !access.path_style;
  options.region = access.region;
  if (access.endpoint.empty() && access.region.empty()) {
    options.region = fs::ResolveS3BucketRegion(bucket).ValueOr("");
  }
  options.tls_ca_file_path = access.authorities;
  options.connect_timeout = std::min(access.timeout, 5.0);
  options.request_timeout = access.timeout;
  options.retry_strategy = std::make_shared<Retries>(access.attempts);
  // In the background, parts would pile up in memory without limit.
  options.background_writes = false;
  return options;
}

}  // namespace

Client::Client(const std::string& bucket, S3Access access, bool eager)
    : access_(std::move(access)) {
  start_sdk();
  // The client that finds a bucket's region has no options of its own.
  static std::once_flag once;
  std::call_once(once, [&] { (void)fs::Initialize({.tls_ca_file_path = access_.authorities}); });
  fs::S3Options options = options_of(bucket, access_);
  options.allow_delayed_open = !eager;
  auto made = fs::S3FileSystem::Make(options);
  stop_sdk_at_exit();
  if (!made.ok() && !access_.anonymous && access_.access_key.empty()) {
    throw InputError("s3://" + bucket + ": " + made.status().message());
  }
  arrow_ = checked(std::move(made), "s3://" + bucket);
}

void Client::check(const arrow::Status& status, const std::string& url) const {
  if (status.ok()) return;
  if (is_not_found(status)) throw InputError(url + ": no such file or folder");
  std::string cause = status.message();
  if (const auto start = cause.find("AWS Error "); start != std::string::npos) {
    cause.erase(0, start + std::string_view("AWS Error ").size());
  }
  // A server may quote the request.
  for (const std::string& secret : {access_.secret_key, access_.session_token}) {
    for (std::size_t at = 0; !secret.empty() && (at = cause.find(secret, at)) != cause.npos; ++at) {
      cause.replace(at, secret.size(), "*");
    }
  }
  const auto says = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](auto sign) { return cause.contains(sign); });
  };
  const std::string store = access_.endpoint.empty() ? "S3" : "S3 at " + access_.endpoint;
  const std::string refusal = url + ": " + store + " refused (" + cause + "); ";
  if (says({"NO_SUCH_BUCKET"})) throw InputError(url + ": there is no such bucket; make it first");
  if (says({"NO_SUCH_KEY"})) throw InputError(url + ": " + store + " lacks a file (" + cause + ")");
  if (says({"configured region", "status 301", "AuthorizationHeaderMalformed"})) {
    throw InputError(refusal + "set AWS_REGION to the bucket's region");
  }
  if (says({"ACCESS_DENIED", "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH", "ExpiredToken",
            "InvalidToken", "status 400", "status 401", "status 403"})) {
    throw InputError(refusal + "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or the " +
                     "profile, and what they are allowed to do");
  }
  if (says({"curlCode: 60", "curlCode: 77"})) {
    throw InputError(url + ": " + store + " is not trusted (" + cause +
                     "); name its authority's certificate in AWS_CA_BUNDLE");
  }
  throw JobError(url + ": " + store + " failed (" + cause + ")");
}

bool is_not_found(const arrow::Status& status) {
  return arrow::internal::ErrnoFromStatus(status) == ENOENT;
}

}  // namespace hibana::detail
