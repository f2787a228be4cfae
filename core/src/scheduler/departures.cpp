#include "scheduler/departures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "scheduler/hand_overs.hpp"
#include "scheduler/heirs.hpp"

namespace hibana::detail {
namespace {

/// Whether a task of this stage may fetch from the executor, or send it a frame or a replica.
bool involves(const Stage& stage, ExecutorId executor) {
  const auto lies_there = [&](const auto& stored) {
    return std::ranges::contains(stored.second.holders, executor);
  };
  const auto replicated = [](const auto& step) {
    return step.second->caching && step.second->caching->level.replicated;
  };
  return std::ranges::contains(stage.placement, executor) ||
         std::ranges::any_of(stage.stored, lies_there) ||
         (std::ranges::contains(stage.executors, executor) &&
          std::ranges::any_of(stage.steps, replicated));
}

bool is_relied_on(const Board& board, ExecutorId executor) {
  std::set<const Stage*> seen;
  return std::ranges::any_of(board.tasks | std::views::values, [&](const Launched& task) {
    return task.run != nullptr && seen.insert(task.stage.get()).second &&
           involves(*task.stage, executor);
  });
}

}  // namespace

void Departures::clock_ticked() {
  std::vector<ExecutorId> waiting;
  for (const Seat& seat : board_.roster.seats()) {
    if (seat.leaving && !seat.hand_over) waiting.push_back(seat.executor);
  }
  for (const ExecutorId executor : waiting) go_on(*board_.roster.find(executor));
  choose_leavers();
}

// Each hand-over that fails doubles the wait for the next.
bool Departures::is_due(const Seat& seat) const {
  const double timeout = board_.policy.dynamic->idle_timeout;
  const int failures = seat.failed_departures;
  const double wait = failures == 0 ? timeout : std::ldexp(std::max(timeout, 1.0), failures);
  return !seat.leaving && seat.busy == 0 && seat.unneeded > wait &&
         !any_copy(board_, [&](const Holding& copy) { return copy.holder == seat.executor; });
}

// Those that have not joined go first, and then those with the fewest blocks. All are chosen before
// any hands over, so that blocks go straight to an executor that stays.
void Departures::choose_leavers() {
  Roster& roster = board_.roster;
  const int fewest = board_.policy.dynamic->fewest;
  if (roster.staying() <= fewest) return;
  std::vector<std::pair<std::ptrdiff_t, ExecutorId>> due;
  for (const Seat& seat : roster.seats()) {
    if (!is_due(seat)) continue;
    due.emplace_back(seat.joined ? std::ssize(board_.catalogue.held_by(seat.executor)) : -1,
                     seat.executor);
  }
  std::ranges::sort(due, {}, [](const auto& one) { return std::pair(one.first, -one.second); });

  std::vector<ExecutorId> leavers;
  for (const auto [blocks, executor] : due) {
    Seat& seat = *roster.find(executor);
    if (!seat.joined) {
      if (roster.staying() > fewest) stop(seat);
      continue;
    }
    const bool blocks_need_heir =
        blocks > 0 || std::ranges::any_of(roster.seats(), [&](auto& other) {
          return other.leaving && !board_.catalogue.held_by(other.executor).empty();
        });
    if (std::ssize(roster.at_work()) <= std::max(fewest, blocks_need_heir ? 1 : 0)) continue;
    seat.leaving = true;
    leavers.push_back(executor);
  }
  if (!leavers.empty()) jobs_.outdate_runs();
  // Even with no copies to make, it has to be told.
  for (const ExecutorId executor : leavers) {
    Seat& seat = *roster.find(executor);
    send_hand_over(board_, seat, copies_needed(board_, seat).value_or(std::vector<Holding>()));
  }
}

// It may have been given more to hold meanwhile, or an heir may have been lost.
void Departures::go_on(Seat& seat) {
  auto copies = copies_needed(board_, seat);
  if (!copies) {
    board_.recall(seat);
    jobs_.outdate_runs();
  } else if (!copies->empty()) {
    send_hand_over(board_, seat, *std::move(copies));
  } else {
    if (!board_.catalogue.held_by(seat.executor).empty()) {
      board_.catalogue.forget_executor(seat.executor);
      jobs_.outdate_runs();
    }
    if (!is_relied_on(board_, seat.executor)) stop(seat);
  }
}

bool Departures::hand_over_ended(ExecutorId executor, const TaskReport& report) {
  Seat* seat = board_.roster.find(executor);
  if (seat == nullptr || !seat->hand_over || seat->hand_over->task != report.task) return false;
  std::set<std::pair<NodeId, ExecutorId>> sent;
  for (const Holding& copy : seat->hand_over->copies) sent.emplace(copy.node, copy.holder);
  seat->hand_over.reset();
  seat->busy -= seat->cores;
  for (const Holding& copy : report.kept) note_copy(executor, copy);
  for (const auto& [node, heir] : sent) {
    const auto step = board_.steps.find(node);
    if (step == board_.steps.end() || board_.roster.find(heir) == nullptr) continue;
    const bool unpersisted = step->second->narrow() && !step->second->caching;
    if (unpersisted) board_.commands.emplace_back(command::Send{heir, ReleaseBlocks{node}});
  }

  using enum Failure::Kind;
  const auto& failure = report.failure;
  if (!failure || failure->kind == unreachable || failure->kind == aborted) return true;
  const bool first = seat->failed_departures++ == 0;
  if (!seat->leaving) return true;
  if (first) {
    board_.commands.emplace_back(event::Notice{fmt::format(
        "executor {} is idle but stays, to keep its data: {}", executor, failure->message)});
  }
  board_.recall(*seat);
  jobs_.outdate_runs();
  return true;
}

// If the sender is no longer a holder, what it sent is out of date.
void Departures::note_copy(ExecutorId sender, const Holding& copy) {
  Stock* stock = board_.catalogue.find(copy.node);
  if (stock != nullptr && stock->holders.has(copy.partition, sender) &&
      board_.roster.find(copy.holder) != nullptr) {
    stock->holders.add(copy.partition, copy.holder);
  }
}

bool Departures::moves(NodeId node) const {
  return any_copy(board_, [&](const Holding& copy) { return copy.node == node; });
}

void Departures::stop(const Seat& seat) {
  const ExecutorId executor = seat.executor;
  if (seat.joined) {
    board_.commands.emplace_back(
        event::ExecutorLost{.executor = executor, .reason = "it was idle", .planned = true});
    jobs_.outdate_runs();
  }
  board_.commands.emplace_back(command::StopExecutor{.executor = executor, .planned = true});
  board_.roster.remove(executor);
}

}  // namespace hibana::detail
