#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "hibana/loop/peer.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::graph::detail {

/// Publishes a vertex program's steps, from partition 0. Each of the first gets an event. Later
/// ones are added up until some time has passed, so that a long run of short steps stays cheap.
class StepLog {
 public:
  struct Options {
    std::string_view loop = "pregel";
    std::int64_t each_up_to = 1000;
    std::int64_t last_step = 0;
  };

  StepLog(Peer& peer, const Options& options);

  /// What one partition did in the step.
  void add(std::size_t partition, std::uint64_t active, std::uint64_t messages) {
    if (active_.empty()) return;
    active_[partition] += active;
    messages_ += messages;
  }
  void end_step(std::int64_t step, bool final);

 private:
  Peer& peer_;
  Options options_;
  std::vector<std::uint64_t> active_;  // Empty but in partition 0.
  std::uint64_t messages_ = 0;
  hibana::Stopwatch since_published_;
};

}  // namespace hibana::graph::detail
