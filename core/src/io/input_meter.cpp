#include "io/input_meter.hpp"

#include <utility>

#include "hibana/io/team_input.hpp"

namespace hibana::detail {
namespace {

thread_local InputMeter* current = nullptr;

class SharedMeter final : public InputMeter {
 public:
  SharedMeter(InputMeter& meter, std::mutex& mutex) : meter_(meter), mutex_(mutex) {}

  void expect(std::uint64_t bytes) override {
    const std::scoped_lock lock(mutex_);
    meter_.expect(bytes);
  }
  void count(std::uint64_t bytes) override {
    const std::scoped_lock lock(mutex_);
    meter_.count(bytes);
  }

 private:
  InputMeter& meter_;
  std::mutex& mutex_;
};

}  // namespace

InputMeter::Scope::Scope(InputMeter& meter) : before_(std::exchange(current, &meter)) {}

InputMeter::Scope::~Scope() { current = before_; }

void expect_input(std::uint64_t bytes) {
  if (current != nullptr) current->expect(bytes);
}

void count_input(std::uint64_t bytes) {
  if (current != nullptr) current->count(bytes);
}

}  // namespace hibana::detail

namespace hibana {

TeamInput::TeamInput() : meter_(detail::current) {}

void TeamInput::count(FunctionRef<void()> reading) {
  if (meter_ == nullptr) return reading();
  detail::SharedMeter shared(*meter_, mutex_);
  const detail::InputMeter::Scope scope(shared);
  reading();
}

}  // namespace hibana
