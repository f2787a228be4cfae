#include "cluster/staging.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"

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

std::string staging_root(const Settings& settings) {
  if (settings.staging_dir.empty()) return state_folder() + "/staging";
  return fs::absolute(settings.staging_dir);
}

std::string make_staging_folder(const Settings& settings) {
  const std::string root = staging_root(settings);
  std::string path = fmt::format("{}/hibana-{}", root, random_token().substr(0, 16));
  std::error_code error;
  fs::create_directories(root, error);
  if (!error && mkdir(path.c_str(), S_IRWXU) != 0) error.assign(errno, std::generic_category());
  if (!error) return path;
  throw InputError(fmt::format("{}: cannot write: {}; choose another hibana.staging.dir", root,
                               error.message()));
}

Staging::Staging(const Settings& settings)
    : path_(make_staging_folder(settings)),
      removal_(path_),
      sweeper_({.words = shell_script(sweep, {path_}), .output = no_stream, .errors = no_stream}) {}

}  // namespace hibana::detail
