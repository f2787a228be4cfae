// With `same_name_b.cpp`: two functions whose types have the same name must not be confused.
#include "hibana/hibana.hpp"

namespace {
auto transformed(const hibana::Dataset<std::int64_t>& numbers) {
  return numbers.map([](std::int64_t x) { return x + 1; });
}
}  // namespace

hibana::Dataset<std::int64_t> add_one(const hibana::Dataset<std::int64_t>& numbers) {
  return transformed(numbers);
}
