#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "application.hpp"
#include "clock.hpp"
#include "machine.hpp"
#include "steps.hpp"

namespace hibana::simulation {

/// Faults to plant: each may change what passes between the real parts, as a bug in one would.
struct Tampering {
  std::function<void(detail::Commands&)> commands;
  std::function<void(detail::Report&)> report;
  std::function<void(detail::Frame&)> frame;
};

/// What all the schedules of a run share.
struct Rig {
  std::string checkpoint_folder;
  Tampering tampering;
  bool elastic = false;  ///< Executors come and go, on a cluster that has a queue.
  bool trace = false;    ///< Prints every move.
  Coverage coverage;
  std::uint64_t digest = 0;  ///< Of every move so far.
};

/// One schedule: the real scheduler and real executors, moved one step at a time by a seed.
class World {
 public:
  World(std::uint64_t seed, Rig& rig);

  /// Throws a `Violation` for a wrong result, a hang or a leak.
  void run();

 private:
  struct Move {
    enum class Kind : std::uint8_t { join, order, work, frame, report, obituary, reap };
    Kind kind;
    Machine* machine;
    std::size_t index = 0;
  };

  // world.cpp: the ordinary course of things.
  void step();
  [[nodiscard]] std::vector<Move> possible_moves();
  [[nodiscard]] bool may_arrive(const Machine& from, std::size_t index) const;
  void make(const Move& move);
  void advance(Machine& machine, std::size_t index);
  void hear(Machine& from, detail::Report report);
  void tick();

  // driving.cpp: the driver's part, and the checks on what the scheduler commands.
  void execute(detail::Commands commands);
  void send(const detail::command::Send& send);
  void settle_down();
  void check_nothing_is_kept(bool even_in_caches);
  void note(std::string_view what, std::int64_t detail = 0, std::int64_t more = 0);

  // elasticity.cpp: the cluster's queue, and the checks on executors that come and go.
  void start_elastic();
  int ticks_in_queue();
  [[nodiscard]] bool is_queued(const Machine& machine) const;
  [[nodiscard]] int executors_asked_for() const;
  void let_go(Machine& machine);
  void check_it_shrinks();

  // faults.cpp
  void inflict_fault();

  Rig& rig_;
  Clock clock_;
  Dice dice_;
  bool calm_;
  detail::Policy policy_;
  Hazards hazards_;
  detail::ExecutorConfig config_;
  detail::Scheduler scheduler_;
  Machines machines_;
  std::optional<Application> application_;

  int now_ = 0;     // In ticks.
  int fault_odds_;  // Against, at each step.
  int deaths_left_;
  int failed_starts_left_ = 2;
  int other_faults_left_;
  int room_ = 100;  // For executors, on the cluster.
  bool lost_any_ = false;
  bool aborted_in_calm_ = false;
  bool handles_dropped_ = false;
  bool ghosts_worked_ = false;  // What an executor writes once it is given up, no one tidies.
  std::set<std::pair<detail::NodeId, int>> launched_;
};

}  // namespace hibana::simulation
