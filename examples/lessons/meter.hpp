// The lessons' instrument. It listens to the events that the live page shows, and prints a table.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <hibana/context.hpp>
#include <hibana/stopwatch.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

/// docs/lessons/README.md says what each column counts.
class Meter {
 public:
  Meter(hibana::Context& context, std::vector<std::string> columns, std::string result = "result")
      : columns_(std::move(columns)),
        subscription_(context.subscribe([this](const hibana::Event& event) { hear(event); })) {
    print("", columns_, result, "time");
  }

  /// Prints a row for all that has happened since the last one.
  void report(const std::string& label, const auto& result) {
    const double milliseconds = 1000 * watch_.seconds();
    const std::scoped_lock lock(mutex_);
    counts_["busiest"] = 100 * most_fetched_ / std::max(counts_["fetched"], 1L);
    std::vector<std::string> cells;
    for (const std::string& column : columns_) {
      cells.push_back(fmt::to_string(counts_[column]) + (column == "busiest" ? "%" : ""));
    }
    print(label, cells, fmt::to_string(result), fmt::format("{:.1f} ms", milliseconds));
    counts_.clear();
    most_fetched_ = 0;
    watch_ = {};
  }

  /// Counts something that no event tells of.
  void add(const std::string& column, long amount) {
    const std::scoped_lock lock(mutex_);
    counts_[column] += amount;
  }

 private:
  void hear(const hibana::Event& event) {
    using namespace hibana::event;
    const std::scoped_lock lock(mutex_);
    if (std::holds_alternative<JobStarted>(event.body)) ++counts_["jobs"];
    if (std::holds_alternative<StageStarted>(event.body)) ++counts_["stages"];
    if (const auto* task = std::get_if<TaskEnded>(&event.body)) {
      const auto fetched = static_cast<long>(task->bytes.shuffle_read);
      ++counts_["tasks"];
      counts_["read"] += static_cast<long>(task->bytes.input);
      counts_["shuffled"] += static_cast<long>(task->bytes.shuffle_written);
      counts_["fetched"] += fetched;
      most_fetched_ = std::max(most_fetched_, fetched);
      counts_["stored"] += std::ssize(task->stored);
      counts_["again"] += std::ranges::count(task->stored, true, &StoredPartition::again);
    }
    if (const auto* step = std::get_if<LoopStep>(&event.body)) {
      for (const auto& [name, value] : step->values) {
        if (name != "messages") continue;
        ++counts_["rounds"];
        counts_["messages"] += static_cast<long>(value);
      }
    }
  }

  static void print(const std::string& label, const std::vector<std::string>& cells,
                    const std::string& result, const std::string& time) {
    fmt::print("{:<26}{:>9}{:>16}{:>11}\n", label, fmt::join(cells, ""), result, time);
    std::fflush(stdout);
  }

  std::vector<std::string> columns_;
  std::mutex mutex_;  // Events come on any thread.
  std::map<std::string, long> counts_;
  long most_fetched_ = 0;
  hibana::Stopwatch watch_;
  std::shared_ptr<void> subscription_;
};
