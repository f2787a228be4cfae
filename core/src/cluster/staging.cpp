#include "cluster/staging.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "cluster/manager.hpp"
#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

/// The second pass is for what executors wrote before they heard that the driver had gone.
constexpr std::string_view sweep = R"(read -r _; rm -rf -- "$1"; sleep 1; rm -rf -- "$1")";

}  // namespace

std::string state_folder() {
  if (const fs::path state = variable("XDG_STATE_HOME"); state.is_absolute())
    return state / "hibana";
  if (const fs::path home = variable("HOME"); home.is_absolute())
    return home / ".local/state/hibana";
  throw InputError("Hibana needs a folder for its applications; set HOME or XDG_STATE_HOME");
}

std::string temporary_root() {
  const std::string named = variable("TMPDIR");
  return named.empty() ? "/tmp" : fs::absolute(named).string();
}

std::string staging_root(const Settings& settings) {
  const ResourceManager* manager = master_of(settings).manager;
  if (manager != nullptr && !manager->shares_files()) return temporary_root();
  if (settings.staging_dir.empty() || is_url(settings.staging_dir)) {
    return state_folder() + "/staging";
  }
  return fs::absolute(settings.staging_dir);
}

std::string new_staging_path(const Settings& settings) {
  return fmt::format("{}/hibana-{}", staging_root(settings), random_token().substr(0, 16));
}

void make_private_folder(const std::string& path) {
  const std::string parent = parent_of(path);
  std::error_code error;
  fs::create_directories(parent, error);
  if (!error && mkdir(path.c_str(), S_IRWXU) != 0) error.assign(errno, std::generic_category());
  if (!error) return;
  throw InputError(fmt::format("{}: cannot write: {}; choose another {}", parent, error.message(),
                               parent == temporary_root() ? "TMPDIR" : "hibana.staging.dir"));
}

Sweeper::Sweeper(const std::string& path)
    : child_({.words = shell_script(sweep, {path}),
              .output = no_stream,
              .errors = no_stream,
              .inherits_files = false}) {}

Staging::Staging(std::string path) : path_(std::move(path)), sweeper_(path_), removal_(path_) {
  make_private_folder(path_);
}

}  // namespace hibana::detail
