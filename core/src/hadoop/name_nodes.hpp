#pragma once

#include <atomic>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>

#include "hadoop/name_service.hpp"
#include "hibana/function_ref.hpp"
#include "http/client.hpp"

namespace hibana::detail {

/// A request of WebHDFS.
struct Operation {
  std::string method;
  std::string url;    ///< As the user gave it.
  std::string query;  ///< Such as `DELETE&recursive=true`.
};

/// HDFS will not do it, and would not on another try.
class Refusal : public InputError {
 public:
  Refusal(const std::string& message, bool missing) : InputError(message), missing_(missing) {}

  /// Whether the path, or one that the operation needs, does not exist.
  [[nodiscard]] bool missing() const { return missing_; }

 private:
  bool missing_;
};

/// What follows the host, with no `.`, `..` or slash at the end. That of a root is `/`.
std::string path_in_hdfs(const std::string& url);

/// Takes requests to whichever name node of a service is active, and repeats them through faults
/// for `seconds`. Any number of threads may use it.
class NameNodes {
 public:
  NameNodes(NameService service, const HadoopConfiguration& configuration, double seconds);

  [[nodiscard]] const NameService& service() const { return service_; }

  /// The answer, or null if it has no body. `repeated` is set if an earlier try may have been
  /// carried out, though no answer to it came.
  nlohmann::json ask(const Operation& operation, bool* repeated = nullptr);

  /// For the bytes of files: `exchange` completes and sends a request that leads to a data node.
  /// On each try, the operation is made anew.
  void visit_data_node(const std::string& url, FunctionRef<Operation()> operation,
                       FunctionRef<http::Response(const http::Client&, http::Request)> exchange);

 private:
  http::Response ask_active(const Operation& operation, bool* repeated);
  void patiently(const std::string& url, FunctionRef<void()> attempt);

  NameService service_;
  http::Client client_;
  std::string user_query_;
  double seconds_;
  std::atomic<std::size_t> active_ = 0;
  std::atomic<bool> in_touch_ = false;  ///< Whether one has answered since we last gave up.
};

}  // namespace hibana::detail
