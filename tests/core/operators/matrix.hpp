#pragma once

// Runs a property on every master and partition count. RapidCheck stays behind this header, which
// keeps the tests quick to compile.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <source_location>
#include <string>
#include <utility>
#include <vector>

#include "hibana/context.hpp"

namespace hibana::testing {

using Words = std::vector<std::string>;
using Entry = std::pair<int, std::string>;
using Entries = std::vector<Entry>;

// Random values, which shrink when a property fails. Collections have repeats and may be empty.
int draw(int least, int most);
std::vector<int> draw_numbers(int least, int most);
Words draw_words();
Entries draw_entries();
int draw_partitions();

/// What `parallelize` promises.
template <class T>
std::vector<std::vector<T>> slices(const std::vector<T>& all, int partitions) {
  std::vector<std::vector<T>> parts;
  for (std::ptrdiff_t i = 0, size = std::ssize(all); i < partitions; ++i) {
    parts.emplace_back(all.begin() + i * size / partitions,
                       all.begin() + (i + 1) * size / partitions);
  }
  return parts;
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

/// Sorts pairs by key alone, so the order of each key's values still counts.
template <class Pair>
std::vector<Pair> by_key(const std::vector<Pair>& pairs) {
  const std::multimap<typename Pair::first_type, typename Pair::second_type> map(pairs.begin(),
                                                                                 pairs.end());
  return {map.begin(), map.end()};
}

void require(bool holds, const std::string& otherwise = "it does not hold",
             std::source_location place = std::source_location::current());

template <class T>
void require_equal(const T& actual, const std::type_identity_t<T>& expected,
                   std::source_location place = std::source_location::current()) {
  if (actual == expected) return;
  require(false, ::testing::PrintToString(actual) + " is not " + ::testing::PrintToString(expected),
          place);
}

/// The message of the `Thrown` that `action` throws.
template <class Thrown>
std::string refusal(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define EXPECT_REFUSED(Thrown, expression, text) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, refusal<Thrown>([&] { (void)(expression); }))

/// A fixture whose tests share one context for each master.
class Matrix : public ::testing::TestWithParam<std::string> {
 protected:
  Matrix();

  /// Checks `property(partitions)` for 1, 2, 3, 7 and more partitions than elements.
  static void for_all(FunctionRef<void(int)> property);

  /// The partition count of each stage that `jobs` runs, in order.
  std::vector<int> stages_of(FunctionRef<void()> jobs);

  Context& context;
};

inline auto masters() {
  return ::testing::Values(std::string("local[1]"), std::string("local[3]"),
                           std::string("local-cluster[2,1,512]"));
}

}  // namespace hibana::testing
