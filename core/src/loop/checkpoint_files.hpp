#pragma once

// A checkpoint is a folder with a file for each partition, which ends in a checksum. The folder is
// filled under a hidden name and renamed once every partition has written.

#include <optional>
#include <string>
#include <vector>

#include "hibana/io/file_system.hpp"
#include "hibana/serial/bytes.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

/// One partition's view of a folder of checkpoints. A write that fails throws an `Error`.
struct CheckpointFiles {
  std::string folder;
  int partition = 0;
  /// The folder is one loop's alone, and what it holds must outlast a power cut.
  bool resumable = false;

  void write(CheckpointId id, const Chunks& state) const;
  /// For one partition to call once all have written. A resumable checkpoint replaces all others.
  void commit(CheckpointId id) const;
  /// Removes what all partitions have written of a checkpoint that will not be committed.
  void abandon(CheckpointId id) const;

  /// The committed checkpoints, highest number first.
  [[nodiscard]] std::vector<CheckpointId> list() const;
  /// Nothing if the file is missing, damaged or another's.
  [[nodiscard]] std::optional<Chunks> read(CheckpointId id) const;
};

/// Nothing if the folder cannot be listed, since work that is not resumed is only done again.
std::vector<FileFacts> checkpoint_entries(const std::string& folder);

void delete_checkpoint(const std::string& folder, CheckpointId id);
/// Removes all that a stage wrote, committed or not, but for one checkpoint.
void sweep_checkpoints(const std::string& folder, int stage, std::optional<CheckpointId> except);
/// For a process that is about to exit: its threads stall before they make another file.
void delete_checkpoints_for_good(const std::string& folder);

}  // namespace hibana::detail
