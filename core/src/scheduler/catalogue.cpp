#include "scheduler/catalogue.hpp"

namespace hibana::detail {

void Holders::add(int partition, ExecutorId holder) {
  ExecutorId& first = first_.at(partition);
  if (first == nowhere) {
    first = holder;
    --lacking_;
  } else if (first != holder) {
    further_.emplace(partition, holder);
  }
}

void Holders::remove(int partition, ExecutorId holder) {
  further_.erase({partition, holder});
  ExecutorId& first = first_.at(partition);
  if (first != holder || first == nowhere) return;
  const auto heir = further_.lower_bound({partition, nowhere});
  if (heir != further_.end() && heir->first == partition) {
    first = further_.extract(heir).value().second;
  } else {
    first = nowhere;
    ++lacking_;
  }
}

void Holders::remove_all(ExecutorId holder) {
  for (int partition = 0; partition < std::ssize(first_); ++partition) remove(partition, holder);
}

std::vector<ExecutorId> Holders::of(int partition) const {
  if (first_.at(partition) == nowhere) return {};
  std::vector<ExecutorId> all{first_[partition]};
  for (auto next = further_.lower_bound({partition, nowhere});
       next != further_.end() && next->first == partition; ++next) {
    all.push_back(next->second);
  }
  return all;
}

bool Holders::has(int partition, ExecutorId holder) const {
  return first_.at(partition) == holder || further_.contains({partition, holder});
}

std::vector<int> Holders::missing() const {
  std::vector<int> partitions;
  for (int partition = 0; partition < std::ssize(first_); ++partition) {
    if (first_[partition] == nowhere) partitions.push_back(partition);
  }
  return partitions;
}

Stock& Catalogue::of(const Step& step) {
  if (Stock* known = find(step.id)) return *known;
  return stocks_
      .emplace(step.id, Stock{.holders = Holders(step.partitions),
                              .stored_since = std::vector<int>(step.partitions)})
      .first->second;
}

Stock* Catalogue::find(NodeId node) {
  const auto found = stocks_.find(node);
  return found != stocks_.end() ? &found->second : nullptr;
}

bool Catalogue::whole(NodeId node) const {
  const auto found = stocks_.find(node);
  return found != stocks_.end() && found->second.holders.whole();
}

std::vector<Holding> Catalogue::held_by(ExecutorId executor) const {
  std::vector<Holding> held;
  for (const auto& [node, stock] : stocks_) {
    for (int partition = 0; partition < std::ssize(stock.holders.first()); ++partition) {
      if (stock.holders.has(partition, executor)) held.push_back({node, partition, executor});
    }
  }
  return held;
}

void Catalogue::forget_executor(ExecutorId executor) {
  for (auto& [node, stock] : stocks_) stock.holders.remove_all(executor);
}

}  // namespace hibana::detail
