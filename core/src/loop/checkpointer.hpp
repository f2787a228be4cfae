#pragma once

#include <optional>
#include <string>

#include "executor/site.hpp"
#include "hibana/loop/peer.hpp"
#include "hibana/stopwatch.hpp"
#include "loop/checkpoint_files.hpp"

namespace hibana::detail {

/// One partition's part in making a loop's checkpoints and in going on from one.
///
/// The scheduler names the temporary checkpoint to go on from, and deletes the old ones. Resumable
/// ones may be a dead driver's, so there the loop does both itself.
class Checkpointer {
 public:
  Checkpointer(Peer& peer, int partition, const ExecutorConfig& config, const Stage& stage);

  /// Whether `load` has anything to look for. The same for all partitions.
  [[nodiscard]] bool may_resume() const { return files_.resumable || stage_.resume; }
  /// Before the body starts, agrees on the latest checkpoint of which every file is sound.
  Rounds<> load();
  bool restore(FunctionRef<void(Reader&)> read);

  /// Whether this partition's clock calls for a checkpoint.
  [[nodiscard]] bool overdue() const;
  /// Returns why it could not, or nothing.
  std::string write(FunctionRef<void(Writer&)> write);
  /// Takes what every partition's `write` returned. Throws a `JobError` if one failed.
  void commit(const Gathered<std::string>& errors);

 private:
  struct Loaded {
    int section = 0;
    Reader state;
  };

  void notice(const char* what, CheckpointId id);
  [[noreturn]] void fail(const std::string& error) const;

  Peer& peer_;
  const Stage& stage_;
  CheckpointFiles files_;
  CheckpointId latest_;
  std::optional<Loaded> loaded_;
  int section_ = 0;  // How often the body has called `restore`.

  Stopwatch age_;
  double interval_;
  double next_;  // By `age_`.
  double began_ = 0;
};

}  // namespace hibana::detail
