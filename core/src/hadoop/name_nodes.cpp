#include "hadoop/name_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "hibana/io/paths.hpp"
#include "http/retrying.hpp"

namespace hibana::detail {
namespace {

/// Until a name node has answered, silence more likely means a wrong address than a fault.
constexpr double seconds_with_strangers = 5;

// Hadoop's exceptions, without the last word of their names.
constexpr std::array<std::string_view, 4> passing{"Standby", "ObserverRetryOnActive", "Retriable",
                                                  "SafeMode"};
constexpr std::array<std::string_view, 10> mistakes{"FileNotFound",      "AccessControl",
                                                    "FileAlreadyExists", "ParentNotDirectory",
                                                    "InvalidPath",       "Security",
                                                    "IllegalArgument",   "PathIsNotEmptyDirectory",
                                                    "Authorization",     "SnapshotAccessControl"};

/// What an answer says has gone wrong.
struct Complaint {
  std::string kind;
  std::string message;

  explicit Complaint(const http::Response& response) {
    const auto body = nlohmann::json::parse(response.body, nullptr, false);
    if (!body.contains("RemoteException")) return;
    const auto text = [&](const char* key) {
      const auto value = body["RemoteException"].value(key, nlohmann::json());
      return value.is_string() ? value.get<std::string>() : std::string();
    };
    kind = text("exception");
    message = text("message");
    message = message.empty() ? kind : message.substr(0, message.find('\n'));
    kind = kind.substr(0, kind.rfind("Exception"));
  }
};

/// With `of_data`, an unknown exception is likely a data node's trouble, which another may not
/// have.
[[noreturn]] void throw_for(const http::Response& response, const std::string& origin,
                            const std::string& url, bool of_data) {
  const Complaint complaint(response);
  if (response.status == 401) {
    const char* cure = "check HADOOP_USER_NAME, or for Kerberos run kinit";
    throw Refusal(fmt::format("{}: {} does not accept this user; {}", url, origin, cure), false);
  }
  if (complaint.kind.empty()) {
    const auto said = fmt::format("{} answers with status {}", origin, response.status);
    if (response.status >= 500 || http::is_transient(response.status)) throw http::Fault(said);
    throw InputError(fmt::format("{}: {}, not as WebHDFS does; check the port", url, said));
  }
  const bool missing = complaint.kind == "FileNotFound" || complaint.kind == "ParentNotDirectory" ||
                       complaint.message.contains("(is not a directory)");
  if (std::ranges::contains(mistakes, complaint.kind)) {
    throw Refusal(fmt::format("{}: {}", url, complaint.message), missing);
  }
  if (std::ranges::contains(passing, complaint.kind) ||
      (of_data && !complaint.kind.ends_with("QuotaExceeded"))) {
    throw http::Fault(fmt::format("{}: {}", origin, complaint.message), false);
  }
  throw JobError(fmt::format("{}: {}", url, complaint.message));
}

std::string host_of(const std::string& url) {
  const std::string origin = http::origin_of(url);
  const std::size_t start = origin.find("//") + 2;
  return origin.substr(start, origin.rfind(':') - start);
}

}  // namespace

std::string path_in_hdfs(const std::string& url) {
  std::string path = std::filesystem::path(url.substr(url_root(url).size())).lexically_normal();
  while (path.ends_with('/')) path.pop_back();
  return path.empty() ? "/" : path;
}

NameNodes::NameNodes(NameService service, const HadoopConfiguration& configuration, double seconds)
    : service_(std::move(service)), client_(configuration.client_options()), seconds_(seconds) {
  if (!configuration.client_options().kerberos && !configuration.user().empty()) {
    user_query_ = "&user.name=" + http::escape(configuration.user());
  }
}

/// Tries each name node once, from the one that was active last.
http::Response NameNodes::ask_active(const Operation& operation, bool* repeated) {
  const std::string rest =
      fmt::format("/webhdfs/v1{}?op={}{}", http::escape(path_in_hdfs(operation.url), "/"),
                  operation.query, user_query_);
  const bool of_data = operation.query.starts_with("OPEN") || operation.query.starts_with("CREATE");
  const std::size_t count = service_.origins.size();
  std::vector<std::string> faults;
  for (std::size_t first = active_, i = first; i < first + count; ++i) {
    const std::string& origin = service_.origins[i % count];
    try {
      http::Response response =
          client_.send({.method = operation.method, .url = origin + rest, .silence_seconds = 30});
      in_touch_ = true;
      // A standby throws a fault below, and then the next one takes this place.
      active_ = i % count;
      if (of_data ? !response.location.empty() : response.ok()) return response;
      throw_for(response, origin, operation.url, of_data);
    } catch (const http::Fault& fault) {
      if (repeated != nullptr && fault.sent()) *repeated = true;
      faults.emplace_back(fault.what());
    }
  }
  throw http::Fault(fmt::format("{}", fmt::join(faults, "; ")));
}

void NameNodes::patiently(const std::string& url, FunctionRef<void()> attempt) {
  const double at_first = std::min(seconds_, seconds_with_strangers);
  try {
    try {
      return http::retrying(attempt, {at_first});
    } catch (const http::Fault&) {
      if (!in_touch_) throw;
    }
    http::retrying(attempt, {seconds_ - at_first});
  } catch (const http::Fault& fault) {
    in_touch_ = false;  // So the clean-up that follows does not wait as long again.
    throw JobError(fmt::format("{}: HDFS is not available ({})", url, fault.what()));
  }
}

nlohmann::json NameNodes::ask(const Operation& operation, bool* repeated) {
  std::string body;
  patiently(operation.url, [&] { body = ask_active(operation, repeated).body; });
  auto answer = body.empty() ? nlohmann::json() : nlohmann::json::parse(body, nullptr, false);
  if (!answer.is_discarded()) return answer;
  throw InputError(fmt::format("{}: {} does not answer as WebHDFS does; check the port",
                               operation.url, service_.origins[active_]));
}

void NameNodes::visit_data_node(
    const std::string& url, FunctionRef<Operation()> operation,
    FunctionRef<http::Response(const http::Client&, http::Request)> exchange) {
  // For ten minutes a name node still sends clients to a dead data node, unless they object.
  std::vector<std::string> failed;
  patiently(url, [&] {
    Operation next = operation();
    if (!failed.empty()) {
      next.query += "&excludedatanodes=" + http::escape(fmt::format("{}", fmt::join(failed, ",")));
    }
    // If none is left, the next try objects to none.
    std::vector<std::string> avoided = std::exchange(failed, {});
    const std::string location = ask_active(next, nullptr).location;
    if (service_.origins[0].starts_with("https:") && !location.starts_with("https:")) {
      throw InputError(fmt::format("{}: the data node {} has no TLS", next.url, host_of(location)));
    }
    if (!std::ranges::contains(avoided, host_of(location))) failed = std::move(avoided);
    failed.push_back(host_of(location));
    const http::Response response = exchange(client_, {.method = next.method, .url = location});
    if (!response.ok()) throw_for(response, http::origin_of(location), next.url, true);
  });
}

}  // namespace hibana::detail
