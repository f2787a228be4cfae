#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/ticket.hpp"
#include "driver/master.hpp"
#include "kubernetes/admission.hpp"
#include "kubernetes/lease.hpp"
#include "kubernetes/pod_state.hpp"

namespace hibana::detail::kubernetes {

/// What a master's executors ask of the cluster, as the application `name`.
Demand executors_of(const Settings& settings, const Master& master, const std::string& name);
/// That the user may run them.
void require_rights_of_driver(Api& api);

/// An application's executors as the API server has them. Each call waits on the network, and may
/// throw an `Error`. Destroying it removes them all.
class ExecutorPods {
 public:
  ExecutorPods(const Settings& settings, const Master& master);

  [[nodiscard]] std::string name_of(ExecutorId executor) const;

  /// To be called every few seconds.
  void keep_alive();
  /// Makes pods for these tickets, which differ only in their ids. Returns why any were not made.
  std::map<ExecutorId, PodState> make(const std::vector<Ticket>& tickets);
  void remove(ExecutorId executor);
  /// By the pods' names.
  std::map<std::string, PodState> states();

 private:
  Json admitted(Demand demand);
  Reply make_pod(ExecutorId executor);

  Api api_;
  const std::string name_;
  const Json pod_;
  Lease lease_;
  std::string secret_;  // It belongs to the lease of the same name.
};

}  // namespace hibana::detail::kubernetes
