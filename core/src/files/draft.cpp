#include "files/draft.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <random>

#include "hibana/errors.hpp"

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
  std::string draft = fmt::format("{}-{:x}-{:x}", stem, random(), random());
  OutputFile file = create(draft, name);
  try {
    fill(file);
    file.close();
  } catch (...) {
    std::remove(draft.c_str());  // The next attempt may need the room.
    throw;
  }
  return draft;
}

}  // namespace hibana::detail
