#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cluster/descriptor.hpp"
#include "cluster/process.hpp"
#include "io/temporary_path.hpp"
#include "standalone/messages.hpp"

namespace hibana::detail::standalone {

/// A program that a worker runs, with a folder and two logs of its own. Whatever else is in its
/// process group ends with it, and all of that ends with the worker, however the worker ends.
class Job {
 public:
  enum class Role : std::uint8_t { executor, driver };

  /// Makes its folder and its logs in the worker's folder.
  explicit Job(const std::string& root);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// Where to put the ticket or the bundle. Only this user can get there.
  [[nodiscard]] std::string input() const { return path_ + "/input"; }
  void start(Role role, const Words& words, Words environment);
  /// As `waitpid` gives it, once the program has ended. Its folder is then gone.
  std::optional<int> status();
  /// Asks it to end, and kills it if it lingers. It need not have started.
  void end();

  /// Some of a log, from `offset` on. Safe from any thread.
  [[nodiscard]] std::string read(Stream stream, std::uint64_t offset) const;

 private:
  [[nodiscard]] std::string log(Stream stream) const;

  std::string path_;
  TemporaryPath removal_;
  Role role_ = Role::executor;
  pid_t process_ = 0;
  std::optional<Descriptor> lifeline_;
  std::optional<int> status_;
};

}  // namespace hibana::detail::standalone
