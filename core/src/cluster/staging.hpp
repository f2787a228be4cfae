#pragma once

// An application's temporary folders. Where nodes share files, these are in the user's home unless
// a setting says otherwise, since that is the one place which nearly every such cluster mounts.

#include <string>

#include "cluster/process.hpp"
#include "hibana/settings.hpp"
#include "io/temporary_path.hpp"

namespace hibana::detail {

/// `hibana` in `XDG_STATE_HOME`, which is `~/.local/state` by default. It may not exist yet.
std::string state_folder();
/// `TMPDIR` or its default, as an absolute path.
std::string temporary_root();
/// `hibana.staging.dir` or its default, as an absolute path. Where nodes share no files, it is the
/// temporary folder.
std::string staging_root(const Settings& settings);
/// A name in there that nothing has yet.
std::string new_staging_path(const Settings& settings);
/// With its parents. Only this user can enter it.
void make_private_folder(const std::string& path);

/// Removes a path if this process ends before this object does, however that happens.
class Sweeper {
 public:
  explicit Sweeper(const std::string& path);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper() { child_.kill(); }

 private:
  Child child_;
};

/// A new private folder, which goes with this object or with this process.
class Staging {
 public:
  explicit Staging(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  Sweeper sweeper_;
  TemporaryPath removal_;
};

}  // namespace hibana::detail
