#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "cluster/launcher.hpp"

namespace hibana::detail {

/// A launcher with a child process for each executor: the executor itself, or one that stands for
/// it and ends with it. So no executor is left behind, however the driver ends.
class ChildLauncher : public Launcher {
 public:
  ~ChildLauncher() override { end_all(); }

  void start(const Ticket& ticket) final;
  void stop(ExecutorId executor) final;
  void tidy() final;
  std::optional<Loss> fate(ExecutorId executor) final;

 protected:
  void end_all();

 private:
  virtual std::unique_ptr<Child> launch(const Ticket& ticket) = 0;
  virtual void forget(ExecutorId /*stopped*/) {}
  /// `status` is a child's, as `waitpid` gives it.
  [[nodiscard]] virtual Loss loss_of(int status) const = 0;

  std::mutex mutex_;
  std::map<ExecutorId, std::unique_ptr<Child>> children_;
  std::vector<ExecutorId> stopped_;
};

}  // namespace hibana::detail
