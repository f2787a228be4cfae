// Lesson 4, killing an executor and watching recovery: docs/lessons/4-recovery.md
#include <hibana/hibana.hpp>

#include "meter.hpp"
#include "runner.hpp"

namespace {

hibana::Dataset<long> make_squares(hibana::Context& context) {
  return context.range(10'000, 8).map([](long n) { return n * n; }).set_name("squares");
}

void lesson(hibana::Context& context) {
  Meter meter(context, {"stages", "tasks", "stored", "again"});

  const auto squares = make_squares(context).cache();
  const auto by_last_digit = squares.map([](long square) { return std::pair{square % 10, 1L}; })
                                 .reduce_by_key(std::plus{});
  meter.report("sum the squares", squares.sum());
  meter.report("count their last digits", by_last_digit.count());
  meter.report("count them again", by_last_digit.count());

  context.kill_executor(context.executor_numbers().front());
  meter.report("kill one executor", "-");

  meter.report("sum the squares", squares.sum());
  meter.report("count their last digits", by_last_digit.count());
}

// The answer to the exercise follows.

void answer(hibana::Context& context) {
  Meter meter(context, {"stages", "tasks", "stored", "again"});

  const auto squares = make_squares(context).persist({.replicated = true});
  meter.report("sum the squares", squares.sum());

  const std::vector<int> executors = context.executor_numbers();
  context.kill_executor(executors.front());
  meter.report("kill one, and sum", squares.sum());

  context.kill_executor(executors.back());
  meter.report("kill the other, and sum", squares.sum());
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
