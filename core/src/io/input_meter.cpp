#include "io/input_meter.hpp"

#include <utility>

namespace hibana::detail {
namespace {

thread_local InputMeter* current = nullptr;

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
