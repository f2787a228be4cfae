#pragma once

#include <memory>
#include <string>

#include "cluster/bundle.hpp"
#include "driver/master.hpp"
#include "yarn/protocol.hpp"

namespace hibana::detail::yarn {

struct Standing {
  bool ended = false;
  std::string text;  ///< How it ended, or what it waits for. It may be empty.
};

/// A launcher's use of an application: one of its own in client mode, and in cluster mode the one
/// that runs the driver. It takes away what it has put on the cluster.
class Tenancy {
 public:
  virtual ~Tenancy() = default;

  /// The executors' bundle.
  [[nodiscard]] virtual const StagedFile& bundle() const = 0;
  /// For while no master has called. It does not throw.
  virtual Standing standing() { return {}; }
  /// For once the master has been dismissed. It does not throw.
  virtual void await_end() {}
};

/// Stages the bundle, and has the invitation sent to a master.
std::unique_ptr<Tenancy> make_tenancy(const Settings& settings, const Master& master,
                                      const Bundle& bundle, const std::string& invitation);

}  // namespace hibana::detail::yarn
