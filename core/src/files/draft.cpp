#include "files/draft.hpp"

#include <fmt/format.h>

#include <random>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::detail {
namespace {

/// The folder was writable when the job began, so a failure is no fault of the input.
OutputFile create(const std::string& path, const std::string& name) try {
  return OutputFile(path, name);
} catch (const InputError& error) {
  throw JobError(error.what());
}

}  // namespace

std::string write_draft(const std::string& stem, const std::string& name,
                        FunctionRef<void(OutputFile&)> fill) {
  std::random_device random;
  const bool own_name = file_system_for(stem).renames();
  std::string draft = own_name ? fmt::format("{}-{:x}-{:x}", stem, random(), random()) : stem;
  OutputFile file = create(draft, name);
  try {
    fill(file);
    file.close();
  } catch (...) {
    if (own_name) try_to_remove(draft);  // The next attempt may need the room.
    throw;
  }
  return draft;
}

}  // namespace hibana::detail
