#include "world.hpp"

#include <algorithm>
#include <utility>

namespace hibana::simulation {

using namespace detail;

// There may be one mishap or death fewer than would use up a task's attempts.
World::World(std::uint64_t seed, Rig& rig)
    : rig_(rig),
      dice_(seed),
      calm_(dice_.one_in(rig.elastic ? 3 : 20)),
      policy_{.attempts = dice_.between(1, 4),
              .heartbeat_timeout = 1,
              .speculation = !calm_ && dice_.one_in(2)},
      hazards_{.dice = dice_, .mishaps = calm_ ? 0 : dice_.below(policy_.attempts)},
      config_{.cores = dice_.between(1, 3),
              .memory = 1U << 30U,
              .checkpoint_folder = rig.checkpoint_folder,
              .checkpoint_interval = dice_.one_in(2) ? 0.0 : 0.2,
              .result_limit = 1U << 30U},
      scheduler_(policy_),
      fault_odds_(dice_.between(5, 40)),
      deaths_left_(calm_ ? 0 : dice_.below(std::min(3 * policy_.attempts, 7))),
      other_faults_left_(calm_ ? 0 : dice_.below(12)) {
  Hazards::current = &hazards_;
}

void World::run() {
  constexpr int most_steps = 20'000;
  if (rig_.elastic) {
    start_elastic();
  } else {
    execute(scheduler_.executors_wanted(dice_.between(1, 4), config_.cores));
  }
  application_.emplace(
      dice_, calm_, scheduler_, [this](Commands commands) { execute(std::move(commands)); },
      rig_.coverage);
  for (int steps = 0; !application_->finished(); ++steps) {
    if (steps == most_steps) throw Violation{"a job hangs"};
    step();
  }
  settle_down();
  check_nothing_is_kept(false);
  handles_dropped_ = true;
  application_->drop_all_handles();
  settle_down();
  check_nothing_is_kept(true);
  if (rig_.elastic) check_it_shrinks();
  rig_.coverage["resumed loops"] += hazards_.resumptions > 0 ? 1 : 0;
}

void World::step() {
  if (!calm_ && dice_.one_in(fault_odds_)) inflict_fault();
  const auto moves = possible_moves();
  if (application_->wants_to_act() && dice_.one_in(moves.empty() ? 3 : 30)) {
    note("the application acts");
    application_->act();
  } else if (moves.empty() || dice_.one_in(rig_.elastic ? 6 : 40)) {
    tick();
  } else {
    make(dice_.pick(moves));
  }
}

std::vector<World::Move> World::possible_moves() {
  using enum Move::Kind;
  std::vector<Move> moves;
  for (auto& [id, machine] : machines_) {
    const auto offer = [&](Move::Kind kind, std::size_t index = 0) {
      moves.emplace_back(kind, &machine, index);
    };
    const bool connected = machine.cut_off_until <= now_;
    if (machine.fate) offer(obituary);
    if (machine.given_up && !machine.dead) offer(reap);
    for (std::size_t i = 0; connected && i < std::min(machine.reports.size(), 3UZ); ++i) {
      if (may_arrive(machine, i)) offer(report, i);
    }
    if (!machine.awake()) continue;
    if (!machine.joined && !is_queued(machine)) offer(join);
    if (connected && !machine.orders.empty()) offer(order);
    if (connected && !machine.frames.empty()) offer(frame, dice_.below(machine.frames.size()));
    for (std::size_t i = 0; i < machine.running.size(); ++i) {
      const Machine::Running& running = machine.running[i];
      if (running.stalled_until <= now_ && running.work->ready()) offer(work, i);
    }
  }
  return moves;
}

// A report may overtake others, but nothing overtakes a page.
bool World::may_arrive(const Machine& from, std::size_t index) const {
  for (std::size_t i = 0; i < index; ++i) {
    if (std::holds_alternative<ResultPage>(from.reports[i])) return false;
  }
  const auto* task = std::get_if<TaskReport>(&from.reports[index]);
  if (task == nullptr || !task->failure || task->failure->kind != Failure::Kind::unreachable) {
    return true;
  }
  const Machine& other = machines_.at(task->failure->executor);
  return other.dead || other.awake();
}

void World::make(const Move& move) {
  using enum Move::Kind;
  constexpr std::array names{"join", "order", "work", "frame", "report", "obituary", "reap"};
  Machine& machine = *move.machine;
  note(names.at(std::to_underlying(move.kind)), machine.id, static_cast<int>(move.index));
  const auto take = [&](auto& queue, bool may_repeat) {
    auto message = queue[move.index];
    queue.erase(queue.begin() + static_cast<int>(move.index));
    if (may_repeat && !calm_ && dice_.one_in(10)) queue.push_back(message);
    return message;
  };
  if (move.kind == join) {
    machine.joined = true;
    execute(scheduler_.executor_joined({.executor = machine.id}));
  } else if (move.kind == order) {
    machine.executor->obey(take(machine.orders, false));
    if (std::ssize(machine.running) > config_.cores) throw Violation{"a core has two tasks"};
  } else if (move.kind == work) {
    advance(machine, move.index);
  } else if (move.kind == frame) {
    Frame arrived = take(machine.frames, true).frame;
    if (rig_.tampering.frame) rig_.tampering.frame(arrived);
    machine.executor->accept(std::move(arrived));
  } else if (move.kind == report) {
    hear(machine, take(machine.reports, true));
  } else if (move.kind == obituary) {
    execute(scheduler_.executor_lost(machine.id, *std::exchange(machine.fate, std::nullopt)));
  } else {
    machine.die(Loss{.reason = "it was stopped"});
  }
}

void World::advance(Machine& machine, std::size_t index) {
  ghosts_worked_ = ghosts_worked_ || machine.given_up;
  const std::size_t reports_before = machine.reports.size();
  if (!machine.running[index].work->advance()) {
    machine.running.erase(machine.running.begin() + static_cast<int>(index));
  }
  if (!std::exchange(hazards_.crashed, false)) return;
  ++rig_.coverage["crashes"];
  machine.reports.resize(reports_before);
  machine.die(Loss{.reason = "it crashed", .crashed = true});
}

void World::hear(Machine& from, Report report) {
  if (rig_.tampering.report) rig_.tampering.report(report);
  rig_.coverage["reports from executors given up"] += from.given_up ? 1 : 0;
  if (auto* task = std::get_if<TaskReport>(&report)) {
    note(task->failure ? task->failure->message : "succeeded", task->task);
    rig_.coverage["missed caches"] +=
        task->failure && task->failure->kind == Failure::Kind::evicted ? 1 : 0;
    from.cancelled_at.erase(task->task);
    if (from.handing_over == task->task) from.handing_over.reset();
    execute(scheduler_.task_ended(from.id, std::move(*task)));
  } else if (auto* page = std::get_if<ResultPage>(&report)) {
    execute(scheduler_.page_arrived(std::move(*page)));
  } else if (const auto* done =
                 std::get_if<event::CheckpointCommitted>(&std::get<EventBody>(report))) {
    execute(scheduler_.checkpoint_committed({done->stage, done->number}));
  }
}

void World::tick() {
  note("tick", now_);
  clock_.seconds = ++now_ * policy_.tick();
  std::vector<ExecutorId> heard;
  for (auto& [id, machine] : machines_) {
    machine.now = now_;
    if (machine.joined ? machine.awake() : is_queued(machine)) heard.push_back(id);
  }
  execute(scheduler_.clock_ticked(policy_.tick(), heard));
}

}  // namespace hibana::simulation
