#include "cluster/order_stream.hpp"

#include <utility>
#include <vector>

namespace hibana::detail {
namespace {

using SharedStage = std::shared_ptr<const Stage>;

struct Heading {
  Order order;  // A task's stage is left out,
  int stage_id = 0;
  Parcel stage;  // and is here if it is not the last one's.
};

/// It follows the heading, since encoding the stage is what finds the broadcasts.
struct BroadcastChanges {
  std::vector<std::pair<std::uint64_t, Parcel>> added;
  std::vector<std::uint64_t> dropped;
};

}  // namespace

Chunks OrderEncoder::encode(Order order) {
  Heading heading{.order = std::move(order), .stage_id = stage_};
  if (auto* task = std::get_if<RunTask>(&heading.order)) {
    SharedStage stage = std::move(task->stage);
    heading.stage_id = stage->id;
    if (stage->id != stage_) heading.stage = Parcel::of(std::move(stage));
  }
  Attachments named;
  Writer out(&named);
  hibana::encode(out, heading);

  BroadcastChanges changes;
  for (const auto& [id, content] : named) {
    if (!broadcasts_.contains(id)) changes.added.emplace_back(id, Parcel(content));
  }
  for (const auto& [id, content] : broadcasts_) {
    if (content.expired()) changes.dropped.push_back(id);
  }
  out.stop_attaching();  // A broadcast inside a broadcast goes in place.
  hibana::encode(out, changes);

  stage_ = heading.stage_id;
  for (const auto id : changes.dropped) broadcasts_.erase(id);
  broadcasts_.insert(named.begin(), named.end());
  return std::move(out).finish();
}

std::variant<Order, TaskReport> OrderDecoder::decode(Chunks message) {
  Reader in(std::move(message), &broadcasts_);
  auto heading = hibana::decode<Heading>(in);
  const auto changes = hibana::decode<BroadcastChanges>(in);
  for (const auto id : changes.dropped) broadcasts_.erase(id);
  for (const auto& [id, parcel] : changes.added) broadcasts_.emplace(id, parcel.content());

  auto* task = std::get_if<RunTask>(&heading.order);
  if (task == nullptr) return std::move(heading.order);
  if (heading.stage) {
    try {
      stage_ = std::move(heading.stage).take<SharedStage>();
      stage_failure_.reset();
    } catch (...) {
      stage_failure_ = Failure::current("a task's arguments", task->partition);
    }
  }
  if (stage_failure_) {
    return TaskReport{
        .stage = heading.stage_id, .partition = task->partition, .failure = stage_failure_};
  }
  task->stage = stage_;
  return std::move(heading.order);
}

}  // namespace hibana::detail
