// The driver's part in a schedule, and the checks on what the scheduler commands.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "loop/checkpoint_files.hpp"
#include "world.hpp"

namespace hibana::simulation {

using namespace detail;

void World::note(std::string_view what, std::int64_t detail, std::int64_t more) {
  rig_.digest = mix(rig_.digest + what.size() + 1000 * static_cast<std::uint64_t>(detail) + more);
  if (rig_.trace) fmt::print("{} {} {}\n", what, detail, more);
}

void World::execute(Commands commands) {
  if (rig_.tampering.commands) rig_.tampering.commands(commands);
  for (const Command& next : commands) {
    if (const auto* order = std::get_if<command::Send>(&next)) {
      send(*order);
    } else if (const auto* result = std::get_if<command::Deliver>(&next)) {
      application_->deliver(*result);
    } else if (const auto* end = std::get_if<command::EndJob>(&next)) {
      note("  end job", end->job);
      application_->judge(*end);
    } else if (const auto* start = std::get_if<command::StartExecutor>(&next)) {
      config_.id = start->executor;
      const auto [made, fresh] = machines_.try_emplace(config_.id, config_, machines_, dice_);
      if (!fresh) throw Violation{"an executor's id was used twice"};
      made->second.now = now_;
      if (rig_.elastic) made->second.queued_until = now_ + ticks_in_queue();
      if (rig_.elastic && executors_asked_for() > scheduler_.policy().dynamic->most) {
        throw Violation{"there are more executors than the maximum"};
      }
    } else if (const auto* stop = std::get_if<command::StopExecutor>(&next)) {
      note("  give up executor", stop->executor);
      Machine& machine = machines_.at(stop->executor);
      if (stop->planned) {
        let_go(machine);
        continue;
      }
      const bool stuck = std::ranges::any_of(machine.cancelled_at, [&](const auto& task) {
        return (now_ - task.second) * policy_.tick() > policy_.heartbeat_timeout - 1e-9;
      });
      if (machine.awake() && machine.frozen_until == 0 && !stuck) {
        throw Violation{"an executor was given up for nothing"};
      }
      rig_.coverage["losses in a hand-over"] += machine.handing_over ? 1 : 0;
      machine.given_up = lost_any_ = true;
      ++rig_.coverage[machine.dead ? "deaths noticed" : "freezes noticed"];
    } else if (const auto* stale = std::get_if<command::DeleteCheckpoint>(&next)) {
      delete_checkpoint(rig_.checkpoint_folder, stale->checkpoint);
    } else if (const auto* sweep = std::get_if<command::SweepCheckpoints>(&next)) {
      sweep_checkpoints(rig_.checkpoint_folder, sweep->stage, sweep->except);
    }
  }
}

void World::send(const command::Send& send) {
  Machine& machine = machines_.at(send.executor);
  machine.orders.push_back(send.order);
  const auto* task = std::get_if<RunTask>(&send.order);
  if (task == nullptr) {
    note("  order of kind", static_cast<int>(send.order.index()), send.executor);
    if (const auto* cancel = std::get_if<CancelTask>(&send.order)) {
      ++rig_.coverage["cancelled tasks"];
      rig_.coverage["hand-overs called off"] += machine.handing_over == cancel->task ? 1 : 0;
      machine.cancelled_at.emplace(cancel->task, now_);
    } else if (const auto* leaving = std::get_if<HandOver>(&send.order)) {
      machine.handing_over = leaving->task;
      for (const Holding& copy : leaving->copies) {
        const Step& step = application_->steps().at(copy.node);
        ++rig_.coverage[step.narrow() ? "caches handed over"
                        : step.loop() ? "results handed over"
                                      : "shuffles handed over"];
      }
    } else if (const auto* abort = std::get_if<AbortLoop>(&send.order); abort && calm_) {
      aborted_in_calm_ = true;
    }
    return;
  }
  note("  launch task on", task->task, send.executor);
  note("    for node and partition", task->stage->root, task->partition);
  if (!machine.joined || machine.given_up) throw Violation{"a task went to an absent executor"};
  if (const auto resume = task->stage->resume;
      resume && !CheckpointFiles{.folder = rig_.checkpoint_folder}.read(*resume)) {
    throw Violation{"a loop was to resume from a checkpoint that is gone"};
  }
  const bool again = !launched_.emplace(task->stage->root, task->partition).second;
  for (const auto& [node, stored] : task->stage->stored) {
    rig_.coverage["reads from an executor that is leaving"] += std::ranges::any_of(
        stored.holders, [&](ExecutorId id) { return id >= 0 && machines_.at(id).handing_over; });
  }
  // A loop that has gained executors moves at a checkpoint.
  const bool moved = aborted_in_calm_ && task->stage->resume;
  rig_.coverage["loops that spread"] += moved ? 1 : 0;
  if (again && calm_ && !moved) throw Violation{"work was done twice with nothing amiss"};
  if (again && policy_.speculation && !lost_any_) ++rig_.coverage["copies and retries"];
}

// With no new fault, lets every delay pass and all that is in flight arrive.
void World::settle_down() {
  const auto at_rest = [&](const auto& entry) {
    const Machine& machine = entry.second;
    return machine.dead ? machine.given_up
                        : machine.awake() && machine.running.empty() && machine.orders.empty() &&
                              machine.reports.empty();
  };
  for (int steps = 0; steps < 20'000; ++steps) {
    if (const auto moves = possible_moves(); !moves.empty()) {
      make(dice_.pick(moves));
    } else if (std::ranges::all_of(machines_, at_rest)) {
      return;
    } else {
      tick();
    }
  }
  throw Violation{"a task hangs after its job"};
}

void World::check_nothing_is_kept(bool even_in_caches) {
  namespace fs = std::filesystem;
  if (!ghosts_worked_ && fs::exists(rig_.checkpoint_folder) &&
      !fs::is_empty(rig_.checkpoint_folder)) {
    throw Violation{"a checkpoint has leaked"};
  }
  // The driver does not hear of a lost task's replicas, which stay until their dataset goes.
  if (!even_in_caches && lost_any_) return;
  for (auto& [id, machine] : machines_) {
    for (const auto& [node, step] : application_->steps()) {
      if (machine.dead || (!even_in_caches && (step.caching || !step.narrow()))) continue;
      for (int p = 0; p < step.partitions; ++p) {
        if (machine.holds(node, p)) throw Violation{fmt::format("node {} has leaked", node)};
      }
    }
  }
}

}  // namespace hibana::simulation
