#pragma once

#include <memory>

namespace hibana::detail {

/// What occupies one core until it is over: a task, or one worker of a loop.
class Work {
 public:
  virtual ~Work() = default;
  /// Takes the next step, and returns whether there is another. It does not throw.
  virtual bool advance() = 0;
  /// Whether `advance` can go ahead without waiting for other work.
  [[nodiscard]] virtual bool ready() const { return true; }
};

/// An executor's cores. They are threads, unless a simulation wants to choose each step itself.
class Workers {
 public:
  virtual ~Workers() = default;
  virtual void submit(std::unique_ptr<Work> work) = 0;
};

}  // namespace hibana::detail
