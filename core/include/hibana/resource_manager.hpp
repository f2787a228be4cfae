#pragma once

// For programs whose executors a resource manager may start on other hosts.

#include <functional>
#include <optional>
#include <string>

namespace hibana {

class Context;

/// Where the executors are on other hosts: a folder that they all see, in which to make temporary
/// files of your own. Elsewhere any temporary folder will do, and this gives nothing.
std::optional<std::string> shared_folder(const Context& context);

/// Making a `Context` waits for as long as its executors are in a queue. While one of these lives,
/// such a wait on the same thread calls `check` several times a second. If that throws, the request
/// is withdrawn and the exception passes on.
class QueueWatch {
 public:
  explicit QueueWatch(std::function<void()> check);
  QueueWatch(const QueueWatch&) = delete;
  QueueWatch& operator=(const QueueWatch&) = delete;
  ~QueueWatch();

  /// For launchers: calls the check of this thread's newest watch, if there is one.
  static void check();

 private:
  std::function<void()> check_;
  const QueueWatch* outer_;
};

}  // namespace hibana
