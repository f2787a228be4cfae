#include "storage/object_commit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "cluster/rest.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/stopwatch.hpp"
#include "s3/access.hpp"
#include "storage/heartbeat.hpp"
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

std::string note_for(const std::string& staging) { return staging + ".overtaken"; }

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

/// Calls `visit` with each of those paths, several at a time, and with `_SUCCESS` last.
void for_each_file_in(FileSystem& storage, const std::string& top,
                      FunctionRef<void(std::string_view)> visit) {
  std::vector<std::string> files;
  add_files(storage, top, "", files);
  const bool marked = std::erase(files, success_mark) > 0;
  in_parallel(files.size(), [&](std::size_t file) { visit(files[file]); });
  if (marked) visit(success_mark);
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
      const auto beating = heartbeat_in(beat_of(record_), std::clamp(patience_ / 4, 0.25, 1.0));
      // One that turns up meanwhile is a warning from a job that was taken for dead.
      for (bool again = true; again; again = !earlier_records().empty()) {
        take_over();
        clear();
        copy_in();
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

  [[nodiscard]] std::string beat_of(const std::string& record) const {
    return path_of("beat" + record.substr(generation_digits));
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

  /// Lets earlier commits end, for as long as their jobs are alive.
  void take_over() {
    std::map<std::string, std::uint64_t> seen;
    for (Stopwatch unchanged;; rest({}, 0.25)) {
      const double silent = unchanged.seconds();  // This job may itself be stalled after it looks.
      std::map<std::string, std::uint64_t> beats;
      for (const std::string& record : earlier_records()) {
        beats[record] = storage_.look(beat_of(record)).value_or(FileFacts()).version;
      }
      if (beats.empty()) return;
      const bool alive = std::exchange(seen, beats) != beats;
      if (alive) unchanged = {};
      if ((alive ? 0 : silent) < patience_) continue;
      for (const auto& [record, version] : beats) {
        storage_.remove(path_of(record));
        const std::string staging = staging_of(target_, record);
        storage_.remove(staging);
        if (record.starts_with(std::string(generation_digits, '0'))) {
          storage_.remove(note_for(staging));  // That job has woken already.
        } else {
          taken_over_.push_back(staging);
        }
        storage_.remove(beat_of(record));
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
    const auto mark = std::ranges::find(old, success_mark,
                                        [](const auto& entry) { return base_name(entry.path); });
    if (mark != old.end()) {
      remove_old(*mark);
      old.erase(mark);
    }
    in_parallel(old.size(), [&](std::size_t entry) { remove_old(old[entry]); });
  }

  /// A request that ends while the record stands came before any later job's work.
  void change(FunctionRef<void()> request) {
    try {
      request();
      if (storage_.look(path_of(record_))) return;
    } catch (const JobError&) {  // Unlike a refusal, it may have landed, or may yet.
      unanswered_ = true;
      throw;
    }
    late_ = true;
    throw overtaken();
  }

  void remove_old(const FileFacts& old) {
    change([&] { storage_.remove(old.path); });
  }

  /// Tells each job that was taken for dead what this one put there, in case it wakes.
  void copy_in() {
    std::mutex mutex;
    std::set<std::string> copies;
    for_each_file_in(storage_, staging_, [&](std::string_view name) {
      change([&] { storage_.copy(join_path(staging_, name), join_path(target_, name)); });
      if (taken_over_.empty()) return;
      std::string line = describe(name, staging_);
      const std::scoped_lock lock(mutex);
      copies.insert(std::move(line));
    });
    for (const std::string& staging : std::exchange(taken_over_, {})) {
      write_whole_file(note_for(staging), fmt::to_string(fmt::join(copies, "")));
    }
  }

  /// A line about a file of the target. It has the size of the `original`, but not always its
  /// version.
  [[nodiscard]] std::string describe(std::string_view name, const std::string& original) const {
    const auto facts_in = [&](const std::string& folder) {
      return storage_.look(join_path(folder, name)).value_or(FileFacts());
    };
    const FileFacts copy = facts_in(target_);
    const auto size = original == target_ ? copy.size : facts_in(original).size;
    return fmt::format("{} {} {}\n", name, size, copy.version);
  }

  /// Whether the target is just as the job that took over left it.
  [[nodiscard]] bool is_as_noted() const try {
    const std::string note = read_whole_file(note_for(staging_));
    std::vector<std::string> files;
    add_files(storage_, target_, "", files);
    std::erase_if(files, [](const auto& name) { return name.starts_with(commit_records); });
    in_parallel(files.size(), [&](std::size_t at) { files[at] = describe(files[at], target_); });
    std::ranges::sort(files);
    return note == fmt::to_string(fmt::join(files, ""));
  } catch (const Error&) {
    return false;
  }

  [[nodiscard]] JobError overtaken() const {
    return JobError(target_ + ": cannot write: another job is replacing it too");
  }

  /// This job was taken for dead, and what it has since removed or copied may be amid another's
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
      if (lost && (unanswered_ || (late_ && !is_as_noted()))) warn();
      if (lost) try_to_remove(note_for(staging_));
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
  bool first_ = false;                   // Nothing else was there once the record was written.
  std::vector<std::string> taken_over_;  // The hidden folders of those jobs.
  std::atomic<bool> unanswered_ = false;
  std::atomic<bool> late_ = false;  // A change was confirmed only after a takeover.
  double patience_ = s3_takeover_seconds(storage_for_executors());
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
  for_each_file_in(storage, from, [&](std::string_view name) {
    storage.copy(join_path(from, name), join_path(to, name));
  });
}

}  // namespace hibana::detail
