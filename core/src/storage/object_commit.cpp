#include "storage/object_commit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "storage/hidden.hpp"
#include "storage/in_parallel.hpp"

namespace hibana::detail {
namespace {

constexpr std::string_view success_mark = "_SUCCESS";
/// So that records sort by their generations.
constexpr std::size_t generation_digits = 9;

/// The names of a folder's records. The last is the one that counts.
std::vector<std::string> records_of(const std::string& folder) {
  std::vector<std::string> names;
  for (const FileFacts& entry : entries_of(join_path(folder, commit_records))) {
    std::string name = base_name(entry.path);
    if (name.find(hidden_prefix) == generation_digits) names.push_back(std::move(name));
  }
  return names;
}

std::string staging_of(const std::string& folder, const std::string& record) {
  return join_path(parent_of(folder), record.substr(generation_digits));
}

/// By their paths from `top` on.
void add_files(FileSystem& storage, const std::string& top, const std::string& within,
               std::vector<std::string>& files) {
  for (const FileFacts& entry : storage.list(join_path(top, within))) {
    std::string name = join_path(within, base_name(entry.path));
    if (entry.folder) {
      add_files(storage, top, name, files);
    } else {
      files.push_back(std::move(name));
    }
  }
}

class Commit {
 public:
  Commit(const std::string& staging, const std::string& target)
      : storage_(file_system_for(target)), staging_(staging), target_(target) {}

  bool run(IfExists if_exists) {
    std::vector<FileFacts> old;
    try {
      if (!claim(if_exists, old)) {
        give_up();
        return false;
      }
    } catch (...) {
      give_up();
      throw;
    }
    try {
      clear(old);
      copy_folder(storage_, staging_, target_);
      if (!std::ranges::contains(records_of(target_), record_)) throw overtaken();
    } catch (const Error& error) {
      fail(error);
    }
    withdraw();
    return true;
  }

 private:
  [[nodiscard]] std::string path_of(const std::string& record) const {
    return join_path(join_path(target_, commit_records), record);
  }

  /// Writes the record, and finds what was there before it.
  bool claim(IfExists if_exists, std::vector<FileFacts>& old) {
    existed_ = storage_.look(target_).has_value();
    if (existed_ && if_exists == IfExists::refuse) return false;
    int generation = 0;
    if (const auto earlier = records_of(target_); !earlier.empty()) {
      std::from_chars(earlier.back().data(), earlier.back().data() + generation_digits, generation);
    }
    record_ = fmt::format("{:0{}}{}", generation + 1, generation_digits, base_name(staging_));
    write_whole_file(path_of(record_), "");
    old = storage_.list(target_);
    std::erase_if(old, [](const auto& entry) { return base_name(entry.path) == commit_records; });
    others_ = records_of(target_);
    const bool leads = !others_.empty() && others_.back() == record_;
    std::erase(others_, record_);
    first_ = old.empty() && others_.empty();
    if (!first_ && if_exists == IfExists::refuse) return false;
    if (!leads) throw overtaken();
    return true;
  }

  /// The hidden folder has to stay if the record does. Readers are then led to it, as before.
  void withdraw() noexcept try {
    if (!record_.empty()) {
      const bool alone = records_of(target_) == std::vector{record_};
      storage_.remove(alone ? join_path(target_, commit_records) : path_of(record_));
    }
    storage_.remove(staging_);
  } catch (...) {  // The outcome is settled by now.
  }

  /// An empty folder would read as an empty dataset.
  void give_up() noexcept try {
    withdraw();
    if (!record_.empty() && !existed_ && entries_of(target_).empty()) storage_.remove(target_);
  } catch (...) {  // The caller has its own error to report.
  }

  void clear(std::vector<FileFacts> old) {
    for (const std::string& record : others_) {
      storage_.remove(path_of(record));
      storage_.remove(staging_of(target_, record));
    }
    const auto mark = std::ranges::find(old, success_mark,
                                        [](const auto& entry) { return base_name(entry.path); });
    if (mark != old.end()) {
      storage_.remove(mark->path);
      old.erase(mark);
    }
    in_parallel(old.size(), [&](std::size_t entry) { storage_.remove(old[entry].path); });
  }

  [[nodiscard]] JobError overtaken() const {
    return JobError(target_ + ": cannot write: another job is replacing it too");
  }

  /// With no old output at stake, all is undone if the store still lets it be.
  [[noreturn]] void fail(const Error& error) {
    bool undone = false;
    try {
      const auto records = records_of(target_);
      undone = !std::ranges::contains(records, record_);  // By the job that took over.
      if (!undone && first_ && records.size() == 1) {
        for (const FileFacts& entry : storage_.list(target_)) {
          if (base_name(entry.path) != commit_records) storage_.remove(entry.path);
        }
        storage_.remove(target_);
        undone = true;
      }
    } catch (const Error&) {  // The first error says more.
    }
    if (undone) {
      try_to_remove(staging_);
      throw JobError(error.what());
    }
    throw JobError(fmt::format("{}; the new output is whole in {}, which Hibana reads for {}",
                               error.what(), staging_, target_));
  }

  FileSystem& storage_;
  const std::string& staging_;
  const std::string& target_;
  std::string record_;
  std::vector<std::string> others_;
  bool existed_ = false;
  bool first_ = false;  // Nothing else was there once the record was written.
};

}  // namespace

std::optional<std::string> stand_in_for(const std::string& folder) {
  if (file_system_for(folder).renames()) return std::nullopt;
  const auto records = records_of(folder);
  if (records.empty()) return std::nullopt;
  return staging_of(folder, records.back());
}

bool commit_objects(const std::string& staging, const std::string& target, IfExists if_exists) {
  return Commit(staging, target).run(if_exists);
}

void copy_folder(FileSystem& storage, const std::string& from, const std::string& to) {
  std::vector<std::string> files;
  add_files(storage, from, "", files);
  const bool marked = std::erase(files, success_mark) > 0;
  const auto copy = [&](std::string_view name) {
    storage.copy(join_path(from, name), join_path(to, name));
  };
  in_parallel(files.size(), [&](std::size_t file) { copy(files[file]); });
  if (marked) copy(success_mark);
}

}  // namespace hibana::detail
