// What any kind of storage can do, given the few things that each does in its own way.

#include "hibana/io/file_system.hpp"

#include <algorithm>
#include <filesystem>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "storage/hidden.hpp"
#include "storage/object_commit.hpp"
#include "storage/pieces.hpp"

namespace hibana {

void FileSystem::replace(const std::string& from, const std::string& to) {
  if (rename(from, to)) return;
  const std::string old = detail::hidden_beside(to);
  rename(to, old);
  try {
    if (!rename(from, to)) throw JobError(to + ": cannot write: another job wrote it meanwhile");
  } catch (const Error&) {
    rename(old, to);
    throw;
  }
  try_to_remove(old);
}

void FileSystem::copy(const std::string& from, const std::string& to) {
  const auto source = open(from);
  detail::pour(*source, *create(to));
}

std::string FileSystem::canonical(const std::string& path) {
  const std::string root(url_root(path));
  std::string rest = std::filesystem::path('/' + path.substr(root.size())).lexically_normal();
  while (rest.ends_with('/')) rest.pop_back();
  return root + rest;
}

std::optional<FileFacts> look_at(const std::string& path) {
  if (is_url(path)) return file_system_for(path).look(path);
  try {
    return file_system_for(path).look(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_file(const std::string& path) {
  const auto found = look_at(path);
  return found && !found->folder && !found->device;
}

bool is_folder(const std::string& path) {
  const auto found = look_at(path);
  return found && found->folder;
}

std::vector<FileFacts> entries_of(const std::string& folder) {
  FileSystem& storage = file_system_for(folder);
  std::vector<FileFacts> entries;
  try {
    entries = storage.list(folder);
  } catch (const InputError&) {
    if (storage.look(folder)) throw;
  }
  const auto is_records = [](const FileFacts& entry) {
    return base_name(entry.path) == detail::commit_records;
  };
  if (!storage.renames() && std::erase_if(entries, is_records) > 0) {
    // The commit may end, and its hidden folder go, in the middle of a listing.
    std::string listed;
    for (std::string place; (place = settled_folder(folder)) != listed; listed = place) {
      entries = storage.list(place);
    }
    if (entries.empty() && listed != folder) {
      throw InputError(folder + ": a job died or was overtaken as it put this in place, and its " +
                       "copy in " + listed + " is gone; remove the folder, and write it again");
    }
    std::erase_if(entries, is_records);
  }
  std::ranges::sort(entries, {}, &FileFacts::path);
  return entries;
}

std::string settled_folder(const std::string& folder) {
  return detail::stand_in_for(folder).value_or(folder);
}

std::string read_whole_file(const std::string& path) {
  const auto file = file_system_for(path).open(path);
  std::string bytes(file->facts().size, '\0');
  if (!bytes.empty()) bytes.resize(file->read_at(0, bytes));
  return bytes;
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  const auto file = file_system_for(path).create(path);
  file->write(bytes);
  file->close();
}

void copy_whole_file(const std::string& from, const std::string& to) {
  FileSystem& source = file_system_for(from);
  FileSystem& target = file_system_for(to);
  if (&source == &target) return source.copy(from, to);
  const auto file = source.open(from);
  detail::pour(*file, *target.create(to));
}

void try_to_remove(const std::string& path) noexcept try {
  if (!path.empty()) file_system_for(path).remove(path);
} catch (...) {  // What is left has a hidden name, or goes with its folder.
}

}  // namespace hibana
