#pragma once

#include <optional>
#include <string>

#include "cluster/process.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::detail::slurm {

/// A job with no script, in which steps can run. It leaves the queue, waiting or running, when this
/// object goes or this process ends, however that happens.
class Allocation {
 public:
  /// Returns once Slurm has granted it. Throws `InputError` if Slurm refuses the request.
  Allocation(const Words& flags, FunctionRef<void(std::string)> notify);

  [[nodiscard]] const std::string& id() const { return id_; }

 private:
  std::optional<Child> keeper_;
  std::string id_;
};

}  // namespace hibana::detail::slurm
