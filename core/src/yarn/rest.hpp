#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/capacity.hpp"
#include "http/client.hpp"
#include "yarn/protocol.hpp"
#include "yarn/whereabouts.hpp"

namespace hibana::detail::yarn {

/// What a cluster can give.
struct Offer {
  std::string id;  ///< For a new application.
  Share largest;   ///< Container.
  /// The largest container of each queue that takes applications, by its name and by its path.
  std::map<std::string, Share> queues;
  bool other_queues = true;  ///< Whether one that is not listed may be made on demand.
  /// Memory is given in multiples of this if `rounds`, and else it is only the least.
  std::uint64_t unit = 1;
  bool rounds = false;
  std::vector<std::uint64_t> nodes;  ///< The memory of each.
};

/// An application, as it is submitted. YARN pastes `command` and `class_path` into a script.
struct Request {
  std::string id;
  std::string name;
  std::string queue;
  Share master;
  int attempts = 0;  ///< 0 is as many as the cluster allows.
  std::string command;
  std::string class_path;
  std::map<std::string, StagedFile> files;  ///< By their names in the container. It unpacks a tar.
  std::map<std::string, std::string> secrets;
};

struct Report {
  std::string state;         ///< Such as `ACCEPTED`, or `FORGOTTEN`, which is our own.
  std::string final_status;  ///< `FINISHED` is not success; `SUCCEEDED` here is.
  std::string diagnostics;
  bool admitted = false;  ///< Whether a queue has taken it, now or earlier.
  bool placed = false;    ///< Whether its master has been given a container.
  double age = 0;         ///< In seconds.

  [[nodiscard]] bool ended() const;
  /// Empty unless it is queued, with no container yet.
  [[nodiscard]] std::string what_it_waits_for(const std::string& id) const;
  /// Such as `application_1_0001 has ended as KILLED: ...`.
  [[nodiscard]] std::string how_it_ended(const std::string& id) const;
};

/// The REST interface of whichever resource manager is active. A refusal is an `InputError`.
class Rest {
 public:
  explicit Rest(const Whereabouts& cluster);

  Offer offer();
  void submit(const Request& request);
  Report report(const std::string& id, double patience_seconds = 30);
  /// Returns at once, and ignores an application that has ended.
  void kill(const std::string& id);

 private:
  http::Response call(const std::string& method, const std::string& path,
                      const std::string& body = {}, double patience_seconds = 30);
  /// These two ask only the first manager, and throw `http::Fault` if another should be tried.
  [[nodiscard]] http::Response send(const std::string& method, const std::string& path,
                                    const std::string& body) const;
  void require_active() const;
  /// The body, if the status is good.
  [[nodiscard]] const std::string& checked(const http::Response& answer) const;

  Words managers_;  // The one that last answered is first.
  std::string user_;
  http::Client client_;
};

}  // namespace hibana::detail::yarn
