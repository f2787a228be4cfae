#include "cluster/shipping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "xlsx_library.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

// The shipped libraries come first, since a node's own may be of an older version.
constexpr std::string_view run_shipped = R"sh(
original=$1 copy=$2 libraries=$3 interpreter=$4
shift 4
if [ ! -e "$copy" ]; then
  echo "hibana: $(uname -n) cannot see $copy;" \
    "set hibana.staging.dir to a folder that all nodes share" >&2
  exit 2
fi
export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
if cmp -s "$original" "$copy"; then copy=$original; fi
exec ${interpreter:+"$interpreter"} "$copy" "$@"
)sh";

/// These work only with the loader that they were built with, which is the node's.
bool is_of_c_library(std::string_view name) {
  constexpr std::array<std::string_view, 9> parts{
      "libc", "libm", "libmvec", "libdl", "libpthread", "librt", "libresolv", "libutil", "libanl"};
  return name.contains("ld-linux") ||
         std::ranges::contains(parts, name.substr(0, name.find(".so")));
}

void copy_tree(const fs::path& from, const fs::path& to, Staged how) {
  if (is_directory(from)) {
    create_directory(to);
    for (const auto& entry : fs::directory_iterator(from)) {
      copy_tree(entry.path(), to / entry.path().filename(), how);
    }
    return;
  }
  std::error_code refused;
  if (how == Staged::linked) create_hard_link(canonical(from), to, refused);
  if (how == Staged::copied || refused) copy_file(from, to);
}

void fetch_tree(const std::string& from, const fs::path& to) {
  const bool folder = is_folder(from);
  fs::create_directories(folder ? to : to.parent_path());
  if (!folder) return copy_whole_file(from, to);
  for (const FileFacts& entry : entries_of(from)) {
    // An object's key may hold `..`, which must not lead out of the copy.
    if (const auto name = base_name(entry.path); name != "." && name != "..") {
      fetch_tree(entry.path, to / name);
    }
  }
}

}  // namespace

Words ship(const std::string& program, const std::string& folder, const std::string& interpreter) {
  const fs::path original = fs::absolute(program);
  const fs::path copy = fs::path(folder) / "bin" / original.filename();
  const fs::path libraries = fs::path(folder) / "lib";
  stage(original, copy);
  if (interpreter.empty()) {
    for (const auto& [name, file] : libraries_of(original)) stage(file, libraries / name);
  }
  return shell_script(run_shipped, {original, copy, libraries, interpreter});
}

std::string this_program() { return fs::read_symlink("/proc/self/exe"); }

const Words& late_libraries() {
  static const Words names{"libhibana_parquet.so", "libhibana_s3.so", "libcurl.so.4",
                           HIBANA_XLSX_LIBRARY};
  return names;
}

// `ldd` gives a line `\tNAME => PATH (ADDRESS)` for each that it finds, and none for a script. What
// is preloaded is sought as `dlopen` would seek it.
std::map<std::string, std::string> libraries_of(const std::string& program, const Words& late) {
  constexpr std::string_view arrow = " => ";
  Execution ldd{.words = {"ldd", fs::canonical(program)}};  // A link would hide where `$ORIGIN` is.
  set_variable(ldd.environment, "LD_PRELOAD", fmt::format("{}", fmt::join(late, ":")));
  const std::string listing = capture(std::move(ldd)).output;
  std::map<std::string, std::string> files;
  for (const auto piece : listing | std::views::split('\n')) {
    const std::string_view line(piece);
    const auto middle = line.find(arrow);
    const auto end = line.rfind(" (0x");
    if (middle == line.npos || end == line.npos) continue;
    const std::string_view name = line.substr(1, middle - 1);
    if (name.contains('/') || is_of_c_library(name)) continue;
    files.emplace(name, line.substr(0, end).substr(middle + arrow.size()));
  }
  return files;
}

void stage(const std::string& from, const std::string& to, Staged how) try {
  if (is_remote(from)) return fetch_tree(from, to);
  const fs::path inside =
      fs::weakly_canonical(to).lexically_relative(fs::weakly_canonical(fs::absolute(from)));
  if (*inside.begin() != "..") {
    throw InputError(from + " holds the staging folder, and so cannot be copied into it; give " +
                     "less, or choose another hibana.staging.dir");
  }
  fs::create_directories(fs::path(to).parent_path());
  copy_tree(from, to, how);
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("cannot copy {} to {}: {}", from, to, error.code().message()));
}

}  // namespace hibana::detail
