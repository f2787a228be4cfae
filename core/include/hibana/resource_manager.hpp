#pragma once

// For programs whose executors a resource manager may start on other hosts.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace hibana {

class Context;

/// Where the executors are on other hosts: a folder that they all see, in which to make temporary
/// files of your own. If they share no files with the driver, it is a URL, and goes with the
/// context. Elsewhere any temporary folder will do, and this gives nothing.
std::optional<std::string> shared_folder(const Context& context);

/// For code that cannot read a URL in that folder. In the driver, this gives the place itself. In a
/// task, it brings a copy up to date, which takes files to have changed only if their size has. Any
/// other path is returned as it is.
std::string local_copy(const std::string& path);

/// In the driver: lets executors that may not see a local folder `borrow` it. `identity` must
/// differ for each content, and the files must never be changed in place.
void lend(const std::string& folder, std::uint64_t identity);
/// In a task: where to read that folder, which is `folder` itself if no copy was needed.
std::string borrow(const std::string& folder, std::uint64_t identity);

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
