#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "standalone/premises.hpp"

namespace hibana::detail::standalone {

class KeptDriver;

/// The drivers of cluster mode on one worker. It keeps each one's bundle and place in the queue,
/// runs it in its turn, and keeps its logs and status until they have been fetched.
class KeptDrivers {
 public:
  explicit KeptDrivers(Premises& premises) : premises_(premises) {}

  /// Takes the bundle from the connection. If that ends first, nothing is kept.
  void keep(const Claim& claim, Connection& connection);
  News answer(const Query& query);

 private:
  Premises& premises_;
  std::mutex mutex_;
  std::list<std::shared_ptr<KeptDriver>> drivers_;  // Oldest first.
};

}  // namespace hibana::detail::standalone
