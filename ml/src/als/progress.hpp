#pragma once

// A fit's state in a file, from which a later training can go on. Unlike a loop's checkpoint, it is
// kept without being asked for, and it is known by the ratings themselves and not by how they were
// read or divided. docs/training-progress.md describes the file.

#include <cstdint>
#include <optional>
#include <string>

#include "als/state.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::ml::detail {

struct ProgressOptions {
  /// With none, nothing is saved.
  std::string file;
  /// A hash of all but the ratings that decides the fit.
  std::uint64_t settings = 0;
  /// The least seconds between saves.
  double interval = 0;
  bool resume = false;
};

class Progress {
 public:
  Progress(Peer& peer, const RatingBlocks& ratings, const SparseRows* held_out, std::string name,
           const ProgressOptions& options);

  /// If asked to, replaces a fresh state by the saved one, or says why it cannot.
  Rounds<> resume(AlsState& state);

  /// A save that fails is a notice, and ends the saving and not the training.
  Rounds<> save_if_due(const AlsState& state);

 private:
  Rounds<std::uint64_t> key();
  /// Returns why it could not, or nothing.
  Rounds<std::string> load(AlsState& state);
  Rounds<> save(const AlsState& state);
  /// The checksum of all the partitions' rows.
  Rounds<std::uint64_t> checksum(const AlsState& state);
  void notice(const std::string& text);

  Peer& peer_;
  const RatingBlocks& ratings_;
  const SparseRows* held_out_;
  std::string name_;
  const ProgressOptions& options_;
  std::optional<std::uint64_t> key_;
  Stopwatch age_;
  double next_;  // By `age_`, on partition 0.
};

}  // namespace hibana::ml::detail
