#include "executor/step_task.hpp"

#include <algorithm>

#include "executor/deep_stack.hpp"
#include "executor/stored_pages.hpp"
#include "hibana/accumulator.hpp"

namespace hibana::detail {
namespace {

thread_local StepTask* running_step = nullptr;

}  // namespace

/// Marks a step as the one whose code is running. A parent calls its consumer's sink, so the turn
/// passes up and down the chain with every batch.
class StepTask::Turn {
 public:
  explicit Turn(StepTask& step) : before_(std::exchange(running_step, &step)) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { running_step = before_; }

 private:
  StepTask* before_;
};

StepTask* StepTask::running() { return running_step; }

Yield StepTask::produce() {
  stop_if_cancelled();
  const Turn turn(*this);
  Yield yield = std::get<Produce>(step_.compute)(*this);
  hand_in_tallies(true);
  if (run_.stage.action) return yield;
  const std::uint64_t checksum = run_.site.blocks.put_shuffle(step_.id, partition_, yield);
  run_.meter.bytes.shuffle_written = stored_bytes(yield);
  run_.kept.push_back({step_.id, partition_, run_.site.config.id});
  return {.bytes = yield.bytes, .checksum = checksum};
}

void StepTask::keep(Sheet result) {
  const Parcel page = Page::make(run_.site.budget, step_.id, std::move(result), Page::Form::pinned);
  run_.site.blocks.put_result(step_.id, partition_, page, run_.stage.id);
  run_.kept.push_back({step_.id, partition_, run_.site.config.id});
}

void StepTask::read(int parent, Sink sink) {
  const auto deliver = [&](const Batch& batch) {
    stop_if_cancelled();
    const Turn turn(*this);
    sink(batch);
  };
  const auto read_parent = [&] {
    const Step& source = *run_.stage.steps.at(step_.parents.at(parent));
    const auto [first, end] =
        step_.dependencies.at(parent).range(partition_, partitions(), source.partitions);
    for (int p = first; p < end; ++p) StepTask(run_, source.id, p, depth_ + 1).stream(deliver);
  };
  // Each step takes a few frames on the way down, and again under its parents on the way up.
  constexpr int deepest_on_own_stack = 500;
  constexpr std::size_t stack_for_a_step = 8192;
  if (depth_ == deepest_on_own_stack) {
    call_on_deep_stack(run_.stage.steps.size() * stack_for_a_step, [&] {
      const InputMeter::Scope on_its_thread(run_.meter);
      read_parent();
    });
  } else {
    read_parent();
  }
}

void StepTask::read_blocks(FunctionRef<void(const Parcel&)> visit) {
  const NodeId node = step_.parents.front();
  const Stored& stored = run_.stage.stored.at(node);
  if (stored.shuffled) {
    read_shuffle(run_.site, node, stored.holders, partition_, run_.meter.bytes.shuffle_read, visit);
  } else if (!read_partition(run_.site, {node, partition_, stored.holders[partition_]}, visit)) {
    throw Evicted{node, partition_, stored.holders[partition_]};
  }
}

void StepTask::stream(Sink sink) {
  if (!step_.caching) {
    compute(sink);
    return;
  }
  const auto replay = [&](const Parcel& page) { sink(step_.caching->paging.replay(page)); };
  if (read_cached(replay)) return;
  for (Parcel& page : fill_cache()) replay(std::exchange(page, {}));
}

void StepTask::compute(Sink sink) {
  const Turn turn(*this);
  try {
    std::get<Stream>(step_.compute)(*this, sink);
  } catch (const Enough&) {
    hand_in_tallies(false);
    throw;
  }
  hand_in_tallies(true);
}

bool StepTask::read_cached(FunctionRef<void(const Parcel&)> visit) {
  const ExecutorId self = run_.site.config.id;
  const ExecutorId holder = run_.stage.stored.at(step_.id).holders[partition_];
  if (read_partition(run_.site, {step_.id, partition_, self}, visit)) return true;
  if (holder == nowhere) return false;
  if (holder != self && read_partition(run_.site, {step_.id, partition_, holder}, visit)) {
    return true;
  }
  const auto in_stage = [&](NodeId parent) {
    return run_.stage.steps.contains(parent) || run_.stage.stored.contains(parent);
  };
  if (std::ranges::all_of(step_.parents, in_stage)) return false;
  throw Evicted{step_.id, partition_, holder};
}

std::vector<Parcel> StepTask::fill_cache() {
  const auto& [level, paging] = *step_.caching;
  std::vector<Parcel> pages;
  paging.cut(
      *this, [&](Sink into) { compute(into); },
      [&](Sheet sheet) {
        stop_if_cancelled();
        pages.push_back(Page::make(run_.site.budget, step_.id, std::move(sheet), form_of(level)));
      });
  if (run_.site.blocks.put_partition(step_.id, partition_, pages, level)) {
    run_.kept.push_back({step_.id, partition_, run_.site.config.id});
    if (level.replicated && run_.stage.executors.size() > 1) replicate(pages);
  }
  return pages;
}

// Replicas go to the other executors in turn.
void StepTask::replicate(const std::vector<Parcel>& pages) {
  std::vector<ExecutorId> others = run_.stage.executors;
  std::erase(others, run_.site.config.id);
  const ExecutorId second = others[partition_ / run_.stage.executors.size() % others.size()];
  ReplicaPage replica{.node = step_.id,
                      .partition = partition_,
                      .level = step_.caching->level,
                      .count = pages.size()};
  do {
    if (!pages.empty()) replica.page = pages[replica.index];
    run_.site.transport->replicate(second, replica);
  } while (++replica.index < pages.size());
  run_.kept.push_back({step_.id, partition_, second});
}

void StepTask::stop_if_cancelled() const {
  if (run_.cancelled.load(std::memory_order_relaxed)) throw Aborted{};
}

std::size_t StepTask::batch_size() const {
  return std::clamp<std::size_t>((std::size_t{1} << 20U) / run_.stage.steps.size(), 8, 1024);
}

Parcel StepTask::store(Sheet sheet) {
  const auto form = sheet.decode != nullptr ? Page::Form::objects : Page::Form::bytes;
  return Page::make(run_.site.budget, step_.id, std::move(sheet), form);
}

void StepTask::grow(std::size_t bytes) { run_.site.budget->take(Budget::Use::claim, bytes); }

void StepTask::shrink(std::size_t bytes) noexcept {
  run_.site.budget->give_back(Budget::Use::claim, bytes);
}

Parcel& StepTask::tally(std::uint64_t accumulator) {
  for (auto& [id, value] : tallies_) {
    if (id == accumulator) return value;
  }
  if (step_.loop()) throw JobError("a loop cannot add to an accumulator; use Peer::sum");
  return tallies_.emplace_back(accumulator, Parcel()).second;
}

void StepTask::hand_in_tallies(bool whole) {
  for (auto& [accumulator, value] : std::exchange(tallies_, {})) {
    run_.site.add_tally({accumulator, step_.id, partition_, whole, std::move(value)});
  }
}

Parcel* running_tally(std::uint64_t accumulator) {
  return running_step != nullptr ? &running_step->tally(accumulator) : nullptr;
}

}  // namespace hibana::detail
