#pragma once

// The checkpoints that outlive a driver:
//
//     DIR/hibana-run-TOKEN/lock                         locked while the run's driver lives
//     DIR/hibana-run-TOKEN/FINGERPRINT-N/CHECKPOINT/    of the run's Nth loop with that fingerprint
//
// A driver reads and writes only its own folder. It moves into it what dead drivers left of the
// loops that it makes, so no two ever share a checkpoint. A store has no locks, so there it takes
// them from any driver. One that is alive loses only its way back, should it lose an executor.

#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <string>

#include "executor/site.hpp"
#include "loop/fingerprint.hpp"

namespace hibana::detail {

class ResumeStore {
 public:
  /// Throws an `InputError` if it cannot write in `directory`.
  ResumeStore(const std::string& directory, const ExecutorConfig& config);
  ResumeStore(const ResumeStore&) = delete;
  ResumeStore& operator=(const ResumeStore&) = delete;
  /// The work is complete and its checkpoints go, unless an exception is cutting it short.
  ~ResumeStore();

  /// Of the plan's root, as this build computes it on these executors.
  [[nodiscard]] std::uint64_t fingerprint_of(const Plan& plan) const;
  /// Call this once for each new loop, from any thread.
  std::string folder_for(std::uint64_t fingerprint);

 private:
  /// With no name, only clears away the runs that left nothing.
  void inherit(const std::string& loop_name);

  std::string directory_;
  std::string own_;
  std::uint64_t seed_;
  int lock_ = -1;
  int exceptions_ = std::uncaught_exceptions();

  std::mutex mutex_;
  std::map<std::uint64_t, int> loops_;  // How many have had each fingerprint.
};

}  // namespace hibana::detail
