#include "loop/checkpointer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

CheckpointFiles files_of(int partition, const ExecutorConfig& config, const Stage& stage) {
  const std::string& kept = stage.steps.at(stage.root)->resume_folder;
  return {.folder = kept.empty() ? config.checkpoint_folder : kept,
          .partition = partition,
          .resumable = !kept.empty()};
}

}  // namespace

Checkpointer::Checkpointer(Peer& peer, int partition, const ExecutorConfig& config,
                           const Stage& stage)
    : peer_(peer),
      stage_(stage),
      files_(files_of(partition, config, stage)),
      latest_{.stage = stage.id},
      interval_(config.checkpoint_interval),
      next_(interval_) {}

Rounds<> Checkpointer::load() {
  std::vector<CheckpointId> candidates;
  if (files_.resumable) {
    if (files_.partition == 0) candidates = files_.list();
    const auto lists = co_await peer_.all_gather(std::move(candidates));
    candidates = *lists.front();
    if (!candidates.empty()) latest_.number = candidates.front().number;
  } else {
    candidates.push_back(stage_.resume.value());
  }

  for (const CheckpointId id : candidates) {
    std::optional<Chunks> state = files_.read(id);
    const int damaged = co_await peer_.sum(state ? 0 : 1);
    if (damaged > 0) {
      notice("ignoring the damaged", id);
      continue;
    }
    Reader in(std::move(state).value());
    const int section = decode<int>(in);
    loaded_ = Loaded{section, std::move(in)};
    if (files_.resumable) notice("resuming a loop from", id);
    break;
  }
}

// A body may iterate several times over, each with its own state. Those sections before the
// checkpoint's are replayed.
bool Checkpointer::restore(FunctionRef<void(Reader&)> read) {
  ++section_;
  if (!loaded_ || loaded_->section != section_) return false;
  read(loaded_->state);
  loaded_.reset();
  return true;
}

// One made in a section that is being replayed would replace a later one.
bool Checkpointer::overdue() const {
  return section_ > 0 && !loaded_ && !files_.folder.empty() && age_.seconds() >= next_;
}

std::string Checkpointer::write(FunctionRef<void(Writer&)> write) {
  began_ = age_.seconds();
  ++latest_.number;
  Writer out;
  encode(out, section_);
  write(out);
  try {
    files_.write(latest_, std::move(out).finish());
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

void Checkpointer::commit(const Gathered<std::string>& errors) {
  for (const auto& error : errors) {
    if (!error->empty()) fail(*error);
  }
  if (files_.partition != 0) return;
  try {
    files_.commit(latest_);
  } catch (const Error& error) {
    fail(error.what());
  }
  constexpr double most_of_run = 0.05;
  const double now = age_.seconds();
  next_ = now + std::max(interval_, (now - began_) / most_of_run);
  peer_.publish(event::CheckpointCommitted{.stage = latest_.stage, .number = latest_.number});
}

void Checkpointer::notice(const char* what, CheckpointId id) {
  if (files_.partition != 0) return;
  peer_.publish(
      event::Notice{fmt::format("{} checkpoint {} in {}", what, id.number, files_.folder)});
}

// Every partition tidies, because the first to throw may stop the others before they get here.
void Checkpointer::fail(const std::string& error) const {
  files_.abandon(latest_);
  throw JobError(fmt::format(
      "a loop's checkpoint failed: {}; make room, or choose another hibana.checkpoint.dir", error));
}

}  // namespace hibana::detail
