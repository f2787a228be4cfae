#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

namespace hibana::testing {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// Whether tests run at their full size, which takes minutes and gigabytes.
inline bool long_tests() { return std::getenv("HIBANA_LONG_TESTS") != nullptr; }

}  // namespace hibana::testing

/// Comes before a test measures a process's memory.
#define HIBANA_MEASURES_MEMORY() \
  if (::hibana::testing::sanitized) GTEST_SKIP() << "a sanitizer's own memory would be measured"
