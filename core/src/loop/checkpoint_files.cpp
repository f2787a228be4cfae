#include "loop/checkpoint_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <mutex>

#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"
#include "io/disk.hpp"
#include "io/input_file.hpp"
#include "io/read_chunks.hpp"

namespace hibana::detail {
namespace {

std::string name_of(CheckpointId id) { return fmt::format("{}-{}", id.stage, id.number); }
std::string committed(const std::string& folder, CheckpointId id) {
  return folder + '/' + name_of(id);
}
std::string unfinished(const std::string& folder, CheckpointId id) {
  return folder + "/." + name_of(id);
}

/// It covers the file's place too, so that a sound file in the wrong one counts as damaged.
std::uint64_t checksum(const CheckpointFiles& files, CheckpointId id, const Chunks& state) {
  std::uint64_t sum = hash_bytes(base_name(files.folder));
  sum = hash_bytes(name_of(id), sum + files.partition);
  for (const auto& chunk : state) sum = chunk.empty() ? sum : hash_bytes(chunk, sum);
  return sum;
}

/// Held while a file is made.
std::mutex& creation() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

std::vector<FileFacts> checkpoint_entries(const std::string& folder) try {
  return entries_of(folder);
} catch (const Error&) {
  return {};
}

void CheckpointFiles::write(CheckpointId id, const Chunks& state) const {
  const std::string path = fmt::format("{}/{}", unfinished(folder, id), partition);
  FileSystem& storage = file_system_for(folder);
  auto creating = is_url(folder) ? std::unique_lock<std::mutex>() : std::unique_lock(creation());
  storage.make_folder(unfinished(folder, id));
  storage.make_private(folder);
  OutputFile file(path);
  creating = {};

  for (const auto& chunk : state) file.write(chunk);
  const std::uint64_t sum = checksum(*this, id, state);
  file.write({reinterpret_cast<const char*>(&sum), sizeof sum});
  file.close();
  if (resumable) sync_to_disk(path, path);
}

void CheckpointFiles::commit(CheckpointId id) const {
  const std::string path = committed(folder, id);
  // If that is not one step and is cut short, the checkpoint lacks files and counts as damaged.
  if (!file_system_for(folder).rename(unfinished(folder, id), path)) {
    throw JobError(path + ": cannot write: it exists already");
  }
  if (!resumable) return;
  sync_to_disk(path, path);
  sync_to_disk(folder, path);
  for (const FileFacts& other : checkpoint_entries(folder)) {
    if (base_name(other.path) != name_of(id)) try_to_remove(other.path);
  }
}

void CheckpointFiles::abandon(CheckpointId id) const { try_to_remove(unfinished(folder, id)); }

std::vector<CheckpointId> CheckpointFiles::list() const {
  std::vector<CheckpointId> found;
  for (const FileFacts& entry : checkpoint_entries(folder)) {
    CheckpointId id;
    if (std::sscanf(base_name(entry.path).c_str(), "%9d-%9d", &id.stage, &id.number) == 2) {
      found.push_back(id);
    }
  }
  std::ranges::sort(found, std::greater{}, &CheckpointId::number);
  return found;
}

std::optional<Chunks> CheckpointFiles::read(CheckpointId id) const try {
  const std::string path = fmt::format("{}/{}", committed(folder, id), partition);
  const InputFile file(path, path);
  std::uint64_t sum = 0;
  if (file.size() < sizeof sum) return std::nullopt;
  const std::uint64_t size = file.size() - sizeof sum;
  const auto read_at = std::bind_front(&InputFile::fill, &file);
  Chunks state = read_chunks(0, size, read_at);
  read_at(size, std::span(reinterpret_cast<char*>(&sum), sizeof sum));
  if (sum != checksum(*this, id, state)) return std::nullopt;
  return state;
} catch (const InputError&) {
  return std::nullopt;
}

void delete_checkpoint(const std::string& folder, CheckpointId id) {
  if (!folder.empty()) try_to_remove(committed(folder, id));
}

void sweep_checkpoints(const std::string& folder, int stage, std::optional<CheckpointId> except) {
  const std::string prefix = fmt::format("{}-", stage);
  for (const FileFacts& entry : checkpoint_entries(folder)) {
    const std::string name = base_name(entry.path);
    if (except && name == name_of(*except)) continue;
    if (name.starts_with(prefix) || name.starts_with('.' + prefix)) try_to_remove(entry.path);
  }
}

void delete_checkpoints_for_good(const std::string& folder) {
  creation().lock();
  try_to_remove(folder);
}

}  // namespace hibana::detail
