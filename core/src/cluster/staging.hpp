#pragma once

// Folders that an application's hosts share. They are in the user's home unless a setting says
// otherwise, since that is the one place which nearly every cluster mounts on all of its nodes.

#include <string>

#include "cluster/process.hpp"
#include "hibana/settings.hpp"
#include "io/temporary_path.hpp"

namespace hibana::detail {

/// `hibana` in `XDG_STATE_HOME`, which is `~/.local/state` by default. It may not exist yet.
std::string state_folder();
/// `hibana.staging.dir` or its default, as an absolute path.
std::string staging_root(const Settings& settings);
/// Makes a new folder in there that only this user can enter.
std::string make_staging_folder(const Settings& settings);

/// Such a folder, which goes with this object, or with this process however that ends.
class Staging {
 public:
  explicit Staging(const Settings& settings);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { sweeper_.kill(); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  TemporaryPath removal_;
  Child sweeper_;
};

}  // namespace hibana::detail
