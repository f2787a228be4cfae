// Lesson 2, what caching saves in an iterative job: docs/lessons/2-caching.md
#include <hibana/hibana.hpp>

#include "meter.hpp"
#include "runner.hpp"

namespace {

/// The last field of each row of `from,to,cost`.
hibana::Dataset<int> read_costs(hibana::Context& context) {
  return context.text_file("datasets/samples/roads.csv", 4)
      .filter([](const std::string& line) { return !line.starts_with("from"); })
      .map([](const std::string& line) { return std::stoi(line.substr(line.rfind(',') + 1)); });
}

bool at_most(int cost, int guess) { return cost <= guess; }

/// The least number that half of the costs do not pass, found by halving the range that holds it.
int median(const hibana::Dataset<int>& costs) {
  const long count = costs.count();
  int low = 0;
  int high = 16'383;
  while (low < high) {
    const int guess = (low + high) / 2;
    if (2 * costs.filter(hibana::fn<at_most>, guess).count() >= count) {
      high = guess;
    } else {
      low = guess + 1;
    }
  }
  return low;
}

void lesson(hibana::Context& context) {
  Meter meter(context, {"jobs", "tasks", "read", "stored"}, "median");

  const auto costs = read_costs(context);
  meter.report("with no cache", median(costs));

  costs.cache();
  meter.report("call cache()", "-");
  meter.report("with the cache", median(costs));
  meter.report("once more", median(costs));
}

// The answer to the exercise follows.

void answer(hibana::Context& context) {
  Meter meter(context, {"jobs", "tasks", "read", "stored"});

  const auto costs = read_costs(context).cache();
  meter.report("take the first cost", costs.first());
  meter.report("find the median", median(costs));
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
