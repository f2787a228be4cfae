#include "als/exact_row.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace hibana::ml::detail {
namespace {

// The problem is convex, so these conditions hold at its minimum and nowhere else.
TEST(ExactRow, HasNoSlopeButIntoABound) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-0.3, 1);
  int on_bounds = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t size = 1 + (random() % 24);
    const std::size_t bounded = trial % 3 == 0 ? 0 : size - (trial % 2);
    std::vector<double> a(size * size);
    std::vector<double> b(size);
    for (std::size_t rows = random() % 40; rows > 0; --rows) {
      std::vector<double> y(size);
      for (double& entry : y) entry = uniform(random);
      for (std::size_t i = 0; i < a.size(); ++i) a[i] += y[i / size] * y[i % size];
    }
    for (std::size_t k = 0; k < size; ++k) {
      a[k * (size + 1)] += 1e-3;
      b[k] = uniform(random) - 0.35;
    }

    const std::vector<double> x = solve_exactly(a, b, bounded);
    for (std::size_t k = 0; k < size; ++k) {
      double slope = -b[k];
      for (std::size_t j = 0; j < size; ++j) slope += a[(k * size) + j] * x[j];
      const bool on_bound = k < bounded && x[k] == 0;
      on_bounds += on_bound;
      EXPECT_TRUE(k >= bounded || x[k] >= 0);
      EXPECT_LT(on_bound ? -slope : std::abs(slope), 1e-8) << "trial " << trial;
    }
  }
  EXPECT_GT(on_bounds, 100);
}

}  // namespace
}  // namespace hibana::ml::detail
