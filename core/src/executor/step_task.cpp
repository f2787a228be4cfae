#include "executor/step_task.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace hibana::detail {

void StepTask::read(int parent, Sink sink) {
  constexpr int deepest = 2000;  // Each step takes a few frames of the thread's stack.
  if (depth_ > deepest) {
    throw JobError("a job chains over " + std::to_string(deepest) +
                   " operators with no shuffle; now and then, cache the dataset and run an action");
  }
  const Step& source = *stage_.steps.at(step_.parents.at(parent));
  const auto end = slice_start(source.partitions, partition_ + 1, partitions());
  for (auto p = slice_start(source.partitions, partition_, partitions()); p < end; ++p) {
    StepTask task(site_, stage_, source.id, static_cast<int>(p), kept_);
    task.depth_ = depth_ + 1;
    task.stream(sink);
  }
}

void StepTask::stream(Sink sink) {
  const auto compute = [&](Sink into) { std::get<Stream>(step_.compute)(*this, into); };
  if (!step_.caching) {
    compute(sink);
    return;
  }
  Parcel block;
  const bool just_kept = std::ranges::contains(kept_, std::pair(step_.id, partition_));
  const ExecutorId holder =
      just_kept ? site_.config.id : stage_.stored.at(step_.id).holders[partition_];
  if (holder != nowhere) {
    block = get(holder, {{.node = step_.id, .partition = partition_}}).front();
  } else {
    block = step_.caching->store(compute);
    keep({block});
  }
  sink(step_.caching->replay(block));
}

void StepTask::read_blocks(FunctionRef<void(const Parcel&)> visit) {
  const NodeId node = step_.parents.front();
  const Stored& stored = stage_.stored.at(node);
  if (!stored.shuffled) {
    visit(get(stored.holders[partition_], {{.node = node, .partition = partition_}}).front());
    return;
  }
  std::map<ExecutorId, std::vector<BlockId>> requests;
  for (const auto [mapper, holder] : std::views::enumerate(stored.holders)) {
    requests[holder].push_back(
        {.node = node, .partition = static_cast<int>(mapper), .reducer = partition_});
  }
  std::vector<Parcel> blocks(stored.holders.size());
  for (const auto& [holder, ids] : requests) {
    for (auto&& [id, block] : std::views::zip(ids, get(holder, ids))) {
      blocks[id.partition] = std::move(block);
    }
  }
  for (Parcel& block : blocks) {
    if (block) visit(std::exchange(block, {}));
  }
}

void StepTask::keep(std::vector<Parcel> blocks) {
  site_.blocks.put(step_.id, partition_, std::move(blocks));
  kept_.emplace_back(step_.id, partition_);
}

std::vector<Parcel> StepTask::get(ExecutorId holder, const std::vector<BlockId>& ids) {
  return holder == site_.config.id ? site_.blocks.get(ids) : site_.transport->fetch(holder, ids);
}

}  // namespace hibana::detail
