#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cluster/remote_sweeper.hpp"
#include "yarn/rest.hpp"

namespace hibana::detail::yarn {

/// Copies a file of this machine to where nodes will fetch it.
StagedFile stage_program(const std::string& file, const std::string& staging,
                         const std::string& name);

/// An application that YARN has been, or is about to be, given.
class Application {
 public:
  explicit Application(Whereabouts where);

  [[nodiscard]] const Whereabouts& where() const { return where_; }
  /// Of a file in its staging folder.
  [[nodiscard]] std::string url_of(const std::string& name) const;
  [[nodiscard]] Rest& rest() { return rest_; }

  /// Returns whether it has ended within that time.
  bool await_end(double seconds);
  /// Kills it unless it has ended, and removes its staging folder.
  void sweep();

 private:
  Whereabouts where_;
  std::shared_ptr<void> storage_;
  Rest rest_;
};

/// One that this process submits. It is swept when this object goes, or this process does.
class NewApplication : public Application {
 public:
  /// Makes its staging folder. Throws `InputError` if the cluster could never run it. `driver` is
  /// for cluster mode.
  NewApplication(const Settings& settings, const Master& master, std::optional<Share> driver);
  NewApplication(const NewApplication&) = delete;
  NewApplication& operator=(const NewApplication&) = delete;
  ~NewApplication();

  /// Each returns once a queue has taken it, and throws `InputError` if none does.
  void submit_to_call(const std::string& invitation);
  void submit_to_run(const StagedFile& driver);

  /// It is not to be swept.
  void let_go() { sweeper_.reset(); }

 private:
  void submit();

  Request request_;
  std::string jar_;
  std::optional<RemoteSweeper> sweeper_;
};

/// Throws what the constructor of `NewApplication` would, and changes nothing.
void require_runnable(const Settings& settings, const Master& master, std::optional<Share> driver);

}  // namespace hibana::detail::yarn
