#pragma once

#include <optional>
#include <string>

#include "cluster/descriptor.hpp"
#include "cluster/process.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::detail::slurm {

/// A job with no script, in which steps can run. It leaves the queue, waiting or running, when this
/// object goes or this process ends, however that happens.
class Allocation {
 public:
  explicit Allocation(const Words& flags);
  ~Allocation() { give_back(); }

  /// Waits at most so long. Throws `InputError` if Slurm refuses the request, and `JobError` if it
  /// leaves the queue without starting. `notify` hears once of a wait of over a second.
  bool granted(int milliseconds, FunctionRef<void(std::string)> notify);
  /// Returns once it is granted.
  void wait(FunctionRef<void(std::string)> notify);
  [[nodiscard]] const std::string& id() const { return id_; }

  /// Does not wait for that to be done.
  void give_back();
  bool has_ended() { return keeper_->status().has_value(); }

 private:
  std::optional<Descriptor> output_;
  std::optional<Child> keeper_;
  std::optional<Child> guard_;
  std::string said_;
  Stopwatch waited_;
  bool told_ = false;
  std::string id_;
};

}  // namespace hibana::detail::slurm
