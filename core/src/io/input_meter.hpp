#pragma once

// How readers of files tell the task on their thread how far they have got.

#include <cstdint>

namespace hibana::detail {

class InputMeter {
 public:
  virtual ~InputMeter() = default;
  virtual void expect(std::uint64_t bytes) = 0;
  virtual void count(std::uint64_t bytes) = 0;

  /// Makes a meter this thread's for as long as it lives.
  class Scope {
   public:
    explicit Scope(InputMeter& meter);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    InputMeter* before_;
  };
};

/// Outside a task these do nothing. Count a block at a time, since it costs a look at the clock.
void expect_input(std::uint64_t bytes);
void count_input(std::uint64_t bytes);

}  // namespace hibana::detail
