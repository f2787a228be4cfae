#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "program.hpp"
#include "scheduler/scheduler.hpp"

namespace hibana::simulation {

/// How often each thing worth testing came about.
using Coverage = std::map<std::string, int>;

/// What a schedule throws when it sees something wrong.
struct Violation {
  std::string what;
};

/// Plays the user's program, and judges what its jobs give. It runs jobs side by side, cancels
/// them, persists, unpersists, cuts lineages and drops handles.
class Application {
 public:
  using Execute = std::function<void(detail::Commands)>;

  /// A `calm` one has no flaw and only runs jobs.
  Application(Dice& dice, bool calm, detail::Scheduler& scheduler, Execute execute,
              Coverage& coverage);

  [[nodiscard]] bool wants_to_act() const;
  void act();
  [[nodiscard]] bool finished() const { return jobs_left_ == 0 && jobs_.empty(); }
  void drop_all_handles();

  void deliver(const detail::command::Deliver& result);
  void judge(const detail::command::EndJob& end);

  /// Every step that a recipe has made, in its latest form.
  [[nodiscard]] const std::map<detail::NodeId, detail::Step>& steps() const { return steps_; }

 private:
  struct Job {
    int recipe = 0;
    detail::NodeId action = 0;
    std::vector<int> partitions;
    std::map<int, Rows> results;
    bool cancelled = false;
  };

  void define(const detail::Step& step);
  void submit(int recipe);
  void change(int recipe);
  void let_go(detail::NodeId node);
  [[nodiscard]] std::optional<int> first_poisoned(const Job& job) const;
  void judge_rows(const Job& job) const;

  Dice& dice_;
  bool calm_;
  detail::Scheduler& scheduler_;
  Execute execute_;
  Coverage& coverage_;

  Program program_;
  std::vector<Partitions> expected_;
  std::map<detail::NodeId, detail::Step> steps_;
  std::map<detail::NodeId, int> references_;
  std::vector<int> handles_;  // The recipes that can still be used.
  std::map<int, Job> jobs_;
  std::vector<detail::NodeId> spent_actions_;
  int last_job_ = 0;
  int jobs_left_;
  int changes_left_;
};

}  // namespace hibana::simulation
