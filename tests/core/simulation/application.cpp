#include "application.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "steps.hpp"

namespace hibana::simulation {

using namespace detail;
using Kind = Recipe::Kind;

Application::Application(Dice& dice, bool calm, Scheduler& scheduler, Execute execute,
                         Coverage& coverage)
    : dice_(dice),
      calm_(calm),
      scheduler_(scheduler),
      execute_(std::move(execute)),
      coverage_(coverage),
      program_(random_program(dice, !calm && dice.one_in(3))),
      expected_(evaluate(program_)),
      jobs_left_(dice.between(1, 5)),
      changes_left_(calm ? 0 : dice.below(5)) {
  for (int recipe = 0; recipe < std::ssize(program_); ++recipe) {
    for (Step& step : steps_of(program_, recipe)) {
      const bool cacheable = step.narrow() && program_[recipe].kind != Kind::fickle_shuffle;
      if (cacheable && dice.one_in(3)) step.caching = small_page_caching(dice.one_in(3));
      define(step);
    }
    handles_.push_back(recipe);
    ++references_[node_of(recipe)];
  }
}

void Application::define(const Step& step) {
  for (const NodeId parent : step.parents) ++references_[parent];
  const Step before = std::exchange(steps_[step.id], step);
  execute_(scheduler_.step_defined(std::make_shared<const Step>(step)));
  for (const NodeId parent : before.parents) let_go(parent);
}

void Application::let_go(NodeId node) {
  if (--references_.at(node) > 0) return;
  execute_(scheduler_.step_released(node));
  for (const NodeId parent : steps_.at(node).parents) let_go(parent);
}

void Application::drop_all_handles() {
  for (const NodeId action : std::exchange(spent_actions_, {})) let_go(action);
  for (const int recipe : std::exchange(handles_, {})) let_go(node_of(recipe));
}

bool Application::wants_to_act() const { return jobs_left_ > 0 || changes_left_ > 0; }

void Application::act() {
  for (const NodeId action : std::exchange(spent_actions_, {})) let_go(action);
  if (jobs_left_ > 0 && (changes_left_ == 0 || jobs_.empty() || dice_.one_in(2))) {
    --jobs_left_;
    submit(dice_.one_in(2) ? handles_.back() : dice_.pick(handles_));
  } else {
    --changes_left_;
    change(dice_.pick(handles_));
  }
}

void Application::submit(int recipe) {
  Job job{.recipe = recipe, .action = 1000 + ++last_job_};
  const bool all = program_[recipe].kind == Kind::fickle_shuffle || !dice_.one_in(4);
  for (int p = 0; p < program_[recipe].partitions; ++p) {
    if (all || dice_.one_in(2)) job.partitions.push_back(p);
  }
  define(collecting(job.action, steps_.at(node_of(recipe))));
  ++references_[job.action];
  coverage_["concurrent jobs"] += jobs_.empty() ? 0 : 1;
  jobs_[last_job_] = job;
  execute_(scheduler_.job_submitted(last_job_, job.action, job.partitions));
}

void Application::change(int recipe) {
  Step step = steps_.at(node_of(recipe));
  const auto flawed = [](const Recipe& one) { return one.kind >= Kind::fickle_shuffle; };
  const int choice = dice_.below(4);
  if (choice == 0 && !jobs_.empty()) {
    auto& [id, job] = dice_.pick(jobs_);
    job.cancelled = true;
    execute_(scheduler_.job_cancelled(id));
  } else if (std::ranges::any_of(program_ | std::views::take(recipe + 1), flawed)) {
    return;
  } else if (choice == 1) {  // The ancestors go too, unless another dataset needs them.
    for (const int older : std::vector(handles_)) {
      if (older < recipe && std::erase(handles_, older) > 0) let_go(node_of(older));
    }
    cut_off(step, expected_[recipe]);
    define(step);
    ++coverage_["lineages cut"];
  } else {
    coverage_["unpersists"] += step.caching ? 1 : 0;
    step.caching = step.caching ? std::nullopt : std::optional(small_page_caching(choice == 2));
    define(step);
  }
}

void Application::deliver(const command::Deliver& result) {
  const auto [rows, first] = jobs_.at(result.job).results.try_emplace(result.partition);
  if (!first) throw Violation{"a partition was delivered twice"};
  for (const Parcel& page : result.pages) rows->second.append_range(*page.share<Rows>());
}

std::optional<int> Application::first_poisoned(const Job& job) const {
  const Recipe& recipe = program_[job.recipe];
  if (job.partitions.empty() || recipe.parents.empty()) return std::nullopt;
  if (const Recipe& parent = program_[recipe.parents[0]]; parent.poisoned()) return parent.amount;
  for (const int p : job.partitions) {
    const bool hit = recipe.kind == Kind::crashes ? p == recipe.amount : p >= recipe.amount;
    if (recipe.poisoned() && hit) return p;
  }
  return std::nullopt;
}

// A schedule has too few faults to use up any bound, so only the program's own flaws fail a job.
void Application::judge(const command::EndJob& end) {
  const Job job = jobs_.extract(end.job).mapped();
  spent_actions_.push_back(job.action);
  const std::string message = end.failure ? end.failure->message : "success";
  const auto expect = [&](bool holds, const std::string& outcome) {
    if (!holds) throw Violation{"wrong outcome: expected " + outcome + ", got " + message};
    ++coverage_[outcome];
  };
  if (job.cancelled) {
    expect(end.failure && end.failure->kind == Failure::Kind::cancelled, "cancellation");
  } else if (const auto poisoned = first_poisoned(job)) {
    expect(message.starts_with("partition " + std::to_string(*poisoned) + " of"),
           "the earliest error");
  } else if (end.failure && program_[job.recipe].kind == Kind::fickle_shuffle) {
    expect(message.contains("is not deterministic"), "a checksum's refusal");
  } else {
    expect(!end.failure, "success");
    judge_rows(job);
  }
}

void Application::judge_rows(const Job& job) const {
  std::map<int, Rows> expected;
  for (const int p : job.partitions) expected[p] = expected_[job.recipe][p];
  const auto pooled = [](const std::map<int, Rows>& partitions) {
    auto rows = partitions | std::views::values | std::views::join | std::ranges::to<Rows>();
    std::ranges::sort(rows);
    return rows;
  };
  const bool fickle = program_[job.recipe].kind == Kind::fickle_shuffle;
  if (fickle ? pooled(job.results) != pooled(expected) : job.results != expected) {
    throw Violation{"wrong rows"};
  }
}

}  // namespace hibana::simulation
