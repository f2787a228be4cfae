#include "storage/object_commit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "cluster/rest.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/stopwatch.hpp"
#include "s3/access.hpp"
#include "storage/hidden.hpp"
#include "storage/in_parallel.hpp"
#include "storage/schemes.hpp"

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
    try {
      if (!claim(if_exists)) {
        give_up();
        return false;
      }
    } catch (...) {
      give_up();
      throw;
    }
    try {
      // One that turns up meanwhile is a warning from a job that was taken for dead.
      for (bool again = true; again; again = !earlier_records().empty()) {
        take_over();
        clear();
        copy_folder(storage_, staging_, target_);
      }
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

  [[nodiscard]] std::string record_of(int generation) const {
    return fmt::format("{:0{}}{}", generation, generation_digits, base_name(staging_));
  }

  /// But for the records.
  [[nodiscard]] std::vector<FileFacts> contents() const {
    std::vector<FileFacts> all = storage_.list(target_);
    std::erase_if(all, [](const auto& entry) { return base_name(entry.path) == commit_records; });
    return all;
  }

  /// Throws if this job's own is gone.
  [[nodiscard]] std::vector<std::string> earlier_records() const {
    auto records = records_of(target_);
    const auto own = std::ranges::find(records, record_);
    if (own == records.end()) throw overtaken();
    records.erase(own, records.end());
    return records;
  }

  /// Writes the record.
  bool claim(IfExists if_exists) {
    existed_ = storage_.look(target_).has_value();
    if (existed_ && if_exists == IfExists::refuse) return false;
    int generation = 0;
    if (const auto earlier = records_of(target_); !earlier.empty()) {
      std::from_chars(earlier.back().data(), earlier.back().data() + generation_digits, generation);
    }
    record_ = record_of(generation + 1);
    write_whole_file(path_of(record_), "");
    const auto records = records_of(target_);
    first_ = records == std::vector{record_} && contents().empty();
    if (!first_ && if_exists == IfExists::refuse) return false;
    if (records.empty() || records.back() != record_) throw overtaken();
    return true;
  }

  /// Lets earlier commits end, for as long as they make progress.
  void take_over() {
    std::vector<std::string> seen;
    for (Stopwatch unchanged; !earlier_records().empty(); rest({}, 0.25)) {
      std::vector<std::string> files;
      add_files(storage_, target_, "", files);
      if (std::exchange(seen, files) != files) unchanged = {};
      if (unchanged.seconds() < s3_takeover_seconds(storage_for_executors())) continue;
      for (const std::string& record : earlier_records()) {
        storage_.remove(path_of(record));
        storage_.remove(staging_of(target_, record));
      }
      return;
    }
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

  void clear() {
    std::vector<FileFacts> old = contents();
    std::ignore = earlier_records();  // Or the files may be a later job's.
    began_ = true;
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

  /// This job was taken for dead, so what it has since removed or copied may be amid another's
  /// output. The lowest record there can be has that job start again, or else stops its readers.
  void warn() {
    storage_.remove(staging_);
    write_whole_file(path_of(record_of(0)), "");
    storage_.remove(join_path(target_, success_mark));
  }

  /// With no old output at stake, all is undone if the store still lets it be.
  [[noreturn]] void fail(const Error& error) {
    bool undone = false;
    bool lost = false;
    try {
      const auto records = records_of(target_);
      undone = lost = !std::ranges::contains(records, record_);
      if (lost && began_) warn();
      if (!undone && first_ && records.size() == 1) {
        for (const FileFacts& entry : contents()) storage_.remove(entry.path);
        storage_.remove(target_);
        undone = true;
      }
    } catch (const Error&) {  // The first error says more.
    }
    if (undone) {
      try_to_remove(staging_);
      throw lost ? overtaken() : JobError(error.what());
    }
    throw JobError(fmt::format("{}; the new output is whole in {}, which Hibana reads for {}",
                               error.what(), staging_, target_));
  }

  FileSystem& storage_;
  const std::string& staging_;
  const std::string& target_;
  std::string record_;
  bool existed_ = false;
  bool first_ = false;  // Nothing else was there once the record was written.
  bool began_ = false;  // To change what the target holds.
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
