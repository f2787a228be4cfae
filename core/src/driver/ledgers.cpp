#include "driver/ledgers.hpp"

#include <exception>

#include "driver/driver.hpp"
#include "executor/step_task.hpp"
#include "hibana/context.hpp"

namespace hibana::detail {

/// Keeps each partition's tally apart for as long as that partition could run again.
class Ledger {
 public:
  Ledger(Parcel start, AddParcels add) : settled_(std::move(start)), add_(std::move(add)) {}

  void record(Tally tally) {
    const std::scoped_lock lock(mutex_);
    Tally& kept = open_[{tally.node, tally.partition}];
    if (!kept.whole) kept = std::move(tally);
  }

  void settle(NodeId node) {
    const std::scoped_lock lock(mutex_);
    for (auto at = open_.lower_bound({node, 0}); at != open_.end() && at->first.first == node;) {
      add_settled(at->second.value);
      at = open_.erase(at);
    }
  }

  void add(const Parcel& value) {
    const std::scoped_lock lock(mutex_);
    add_settled(value);
  }

  Parcel total() {
    const std::scoped_lock lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    Parcel sum;
    add_(sum, settled_);
    for (const auto& [place, tally] : open_) add_(sum, tally.value);
    return sum;
  }

 private:
  // This runs a user's function inside a destructor, so its error waits for `total`.
  void add_settled(const Parcel& value) noexcept {
    try {
      add_(settled_, value);
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  std::mutex mutex_;
  Parcel settled_;
  AddParcels add_;
  std::map<std::pair<NodeId, int>, Tally> open_;
  std::exception_ptr error_;
};

std::pair<std::uint64_t, std::shared_ptr<Ledger>> Ledgers::open(Parcel start, AddParcels add) {
  auto ledger = std::make_shared<Ledger>(std::move(start), std::move(add));
  const std::scoped_lock lock(mutex_);
  ledgers_.emplace(++last_id_, ledger);
  return {last_id_, std::move(ledger)};
}

void Ledgers::record(std::vector<Tally> tallies) {
  const std::scoped_lock lock(mutex_);
  for (Tally& tally : tallies) {
    const auto found = ledgers_.find(tally.accumulator);
    if (found == ledgers_.end() || !nodes_.contains(tally.node)) continue;
    if (const auto ledger = found->second.lock()) ledger->record(std::move(tally));
  }
}

void Ledgers::node_made(NodeId node) {
  const std::scoped_lock lock(mutex_);
  nodes_.insert(node);
}

void Ledgers::node_released(NodeId node) {
  const std::scoped_lock lock(mutex_);
  nodes_.erase(node);
  std::erase_if(ledgers_, [&](const auto& entry) {
    const auto ledger = entry.second.lock();
    if (ledger) ledger->settle(node);
    return !ledger;
  });
}

std::pair<std::uint64_t, std::shared_ptr<Ledger>> open_ledger(Context& context, Parcel start,
                                                              AddParcels add) {
  return context.driver()->ledgers().open(std::move(start), std::move(add));
}

Parcel ledger_total(Ledger* ledger) {
  if (ledger == nullptr || StepTask::running() != nullptr) {
    throw JobError("only the driver can read an accumulator");
  }
  return ledger->total();
}

void add_to_ledger(Ledger* ledger, const Parcel& value) {
  if (ledger == nullptr) {
    throw JobError("on an executor, only an operator's own thread can add to an accumulator");
  }
  ledger->add(value);
}

}  // namespace hibana::detail
