#include "als/folders.hpp"

#include "hibana/errors.hpp"
#include "model/manifest.hpp"

namespace hibana::ml::detail {

namespace fs = std::filesystem;

fs::path whole_path(const std::string& folder) {
  std::error_code error;  // Whatever uses the path next reports it.
  const fs::path path = fs::weakly_canonical(fs::absolute(folder, error), error);
  return path.has_filename() ? path : path.parent_path();
}

void check_folder(const std::string& folder, bool overwrite) {
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  if (!fs::is_directory(folder)) {
    throw InputError(folder + ": is a file; a model is a folder, so choose another path");
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!is_model_file(entry.path().filename())) {
      throw InputError(folder + ": holds \"" + entry.path().filename().string() +
                       "\", which is no part of a model, so not even --overwrite replaces it");
    }
  }
  if (!overwrite && !fs::is_empty(folder)) {
    throw InputError(folder + ": already holds a model; replace it with --overwrite");
  }
}

bool awaits_first_model(const std::string& folder, const std::string& warm_start) {
  std::error_code error;
  return whole_path(folder) == whole_path(warm_start) &&
         (!fs::exists(folder, error) || fs::is_empty(folder, error));
}

}  // namespace hibana::ml::detail
