#include "cluster/order_stream.hpp"

#include <utility>
#include <vector>

namespace hibana::detail {
namespace {

using SharedStage = std::shared_ptr<const Stage>;

enum class Subject : std::uint8_t { order, addresses };

struct Heading {
  Order order;  // A task's stage is left out,
  int stage_id = 0;
  Parcel stage;  // and is here if it has not crossed before.
};

/// It follows the heading, since encoding the stage is what finds the broadcasts.
struct Changes {
  std::vector<std::pair<std::uint64_t, Parcel>> added;
  std::vector<std::uint64_t> dropped;
  std::vector<int> dropped_stages;
};

}  // namespace

Chunks encode_addresses(const Addresses& addresses) {
  Writer out;
  encode(out, Subject::addresses);
  encode(out, addresses);
  return std::move(out).finish();
}

Chunks OrderEncoder::encode(Order order) {
  Heading heading{.order = std::move(order)};
  SharedStage stage;
  if (auto* task = std::get_if<RunTask>(&heading.order)) {
    stage = std::move(task->stage);
    heading.stage_id = stage->id;
    if (!stages_.contains(stage->id)) heading.stage = Parcel::of(stage);
  }
  Attachments named;
  Writer out(&named);
  hibana::encode(out, Subject::order);
  hibana::encode(out, heading);

  Changes changes;
  for (const auto& [id, content] : named) {
    if (!broadcasts_.contains(id)) changes.added.emplace_back(id, Parcel(content));
  }
  for (const auto& [id, content] : broadcasts_) {
    if (content.expired()) changes.dropped.push_back(id);
  }
  for (const auto& [id, sent] : stages_) {
    if (sent.expired()) changes.dropped_stages.push_back(id);
  }
  out.stop_attaching();  // A broadcast inside a broadcast goes in place.
  hibana::encode(out, changes);

  // Nothing is noted until now, since a user's codec may have thrown.
  for (const auto id : changes.dropped) broadcasts_.erase(id);
  for (const int id : changes.dropped_stages) stages_.erase(id);
  broadcasts_.insert(named.begin(), named.end());
  if (stage) stages_.try_emplace(stage->id, stage);
  return std::move(out).finish();
}

std::variant<Order, Addresses, TaskReport> OrderDecoder::decode(Chunks message) {
  Reader in(std::move(message), &broadcasts_);
  if (hibana::decode<Subject>(in) == Subject::addresses) return hibana::decode<Addresses>(in);
  auto heading = hibana::decode<Heading>(in);
  const auto changes = hibana::decode<Changes>(in);
  for (const int id : changes.dropped_stages) stages_.erase(id);
  for (const auto id : changes.dropped) broadcasts_.erase(id);
  for (const auto& [id, parcel] : changes.added) broadcasts_.emplace(id, parcel.content());

  auto* task = std::get_if<RunTask>(&heading.order);
  if (task == nullptr) return std::move(heading.order);
  auto& stage = stages_[heading.stage_id];
  try {
    if (heading.stage) stage = std::move(heading.stage).take<SharedStage>();
  } catch (...) {
    stage = Failure::current("a task's arguments", task->partition);
  }
  if (const auto* failure = std::get_if<Failure>(&stage)) {
    return TaskReport{.task = task->task, .partition = task->partition, .failure = *failure};
  }
  task->stage = std::get<SharedStage>(stage);
  return std::move(heading.order);
}

}  // namespace hibana::detail
