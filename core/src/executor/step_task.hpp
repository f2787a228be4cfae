#pragma once

#include <utility>
#include <vector>

#include "executor/site.hpp"

namespace hibana::detail {

/// One partition of one step of a stage. Reading a parent makes another, for that parent.
class StepTask final : public Task {
 public:
  using Kept = std::vector<std::pair<NodeId, int>>;

  /// Partitions that are stored along the way are added to `kept`.
  StepTask(Site& site, const Stage& stage, NodeId node, int partition, Kept& kept)
      : site_(site),
        stage_(stage),
        step_(*stage.steps.at(node)),
        partition_(partition),
        kept_(kept) {}

  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] int partition() const override { return partition_; }
  [[nodiscard]] int partitions() const override { return step_.partitions; }
  void read(int parent, Sink sink) override;
  void read_blocks(FunctionRef<void(const Parcel&)> visit) override;

  /// Stores this partition's blocks on this executor.
  void keep(std::vector<Parcel> blocks);

 private:
  void stream(Sink sink);
  std::vector<Parcel> get(ExecutorId holder, const std::vector<BlockId>& ids);

  Site& site_;
  const Stage& stage_;
  const Step& step_;
  int partition_;
  Kept& kept_;
  int depth_ = 0;
};

}  // namespace hibana::detail
