#include "loop/checkpoint_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const std::string& folder, CheckpointId id) {
  return fs::path(folder) / fmt::format("{}-{}", id.stage, id.number);
}

[[noreturn]] void fail(const char* verb, const fs::path& path) {
  throw JobError(
      fmt::format("cannot {} the checkpoint {}: {}; choose another hibana.checkpoint.dir", verb,
                  path.string(), std::generic_category().message(errno)));
}

}  // namespace

void write_checkpoint_file(const std::string& folder, CheckpointId id, int partition,
                           const Chunks& state) {
  std::error_code ignored;  // Opening the file reports it.
  fs::create_directories(folder, ignored);
  fs::permissions(folder, fs::perms::owner_all, ignored);
  fs::create_directory(path_of(folder, id), ignored);
  const auto path = path_of(folder, id) / std::to_string(partition);
  std::ofstream file(path, std::ios::binary);
  for (const auto& chunk : state) file << chunk;
  file.close();
  if (!file) fail("write", path);
}

Chunks read_checkpoint_file(const std::string& folder, CheckpointId id, int partition) {
  const auto path = path_of(folder, id) / std::to_string(partition);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  Chunks state;
  for (std::size_t left = fs::file_size(path); left > 0; left -= state.back().size()) {
    auto& chunk = state.emplace_back(std::min(left, chunk_size), '\0');
    if (!file.read(chunk.data(), std::ssize(chunk))) fail("read", path);
  }
  return state;
}

void delete_checkpoint(const std::string& folder, CheckpointId id) {
  delete_checkpoints(path_of(folder, id));
}

void delete_checkpoints(const std::string& folder) {
  std::error_code ignored;  // Tidying must not fail a job.
  fs::remove_all(folder, ignored);
}

}  // namespace hibana::detail
