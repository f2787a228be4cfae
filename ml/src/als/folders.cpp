#include "als/folders.hpp"

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "model/manifest.hpp"

namespace hibana::ml::detail {

void check_folder(const std::string& folder, bool overwrite) {
  const auto found = look_at(folder);
  if (!found) return;
  if (!found->folder) {
    throw InputError(folder + ": is a file; a model is a folder, so choose another path");
  }
  const auto entries = entries_of(folder);
  for (const FileFacts& entry : entries) {
    if (!is_model_file(base_name(entry.path))) {
      throw InputError(folder + ": holds \"" + base_name(entry.path) +
                       "\", which is no part of a model, so not even --overwrite replaces it");
    }
  }
  if (!overwrite && !entries.empty()) {
    throw InputError(folder + ": already holds a model; replace it with --overwrite");
  }
}

bool awaits_first_model(const std::string& folder, const std::string& warm_start) {
  return is_same_place(folder, warm_start) && !is_file(folder) && entries_of(folder).empty();
}

}  // namespace hibana::ml::detail
