#include <cmath>
#include <numeric>
#include <set>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Samples = Matrix;
INSTANTIATE_TEST_SUITE_P(, Samples, masters());

using Numbers = std::vector<std::int64_t>;
using Classed = std::pair<int, std::int64_t>;

bool rises(const Numbers& numbers) {
  return std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end();
}

Dataset<Classed> in_three_classes(const Dataset<std::int64_t>& numbers) {
  return numbers.key_by([](std::int64_t number) { return static_cast<int>(number % 3); });
}

TEST_P(Samples, ASampleIsARepeatableSubsetInOrder) {
  Context elsewhere(Settings{.master = "local[2]"});
  for_all([&](int partitions) {
    const int size = draw(0, 16);
    const SampleOptions options{.with_replacement = draw(0, 1) == 1, .seed = draw(0, 99) + 0UL};
    const double fraction = draw(0, 4) / 4.0;
    const Numbers sample = context.range(size, partitions).sample(fraction, options).collect();
    require_equal(elsewhere.range(size, partitions).sample(fraction, options).collect(), sample);
    require(options.with_replacement ? std::ranges::is_sorted(sample) : rises(sample));
    require(sample.empty() || (fraction > 0 && sample.front() >= 0 && sample.back() < size));
    if (fraction == 1 && !options.with_replacement) require_equal(std::ssize(sample), size);
  });
}

TEST_P(Samples, CopiesFollowTheirDistributionAndStreamsDiffer) {
  constexpr int size = 40'000;
  const auto data = context.range(size, 2);
  const Numbers sample = data.sample(0.25).collect();
  EXPECT_NEAR(sample.size(), 10'000, 400);
  EXPECT_NE(data.sample(0.25, {.seed = 1}).collect(), sample);
  EXPECT_NEAR(std::ranges::count_if(
                  sample, [&](auto x) { return std::ranges::binary_search(sample, x + size / 2); }),
              size / 2.0 / 16, 150);
  std::vector<int> copies(size);
  for (const auto x : data.sample(2, {.with_replacement = true}).collect()) ++copies[x];
  for (int k = 0; k < 5; ++k) {
    const double poisson = std::exp(-2) * std::pow(2, k) / std::tgamma(k + 1);
    EXPECT_NEAR(std::ranges::count(copies, k), size * poisson, 400);
  }
  EXPECT_REFUSED(InputError, data.sample(1.5), "from 0 to 1 without replacement, not 1.5");
  EXPECT_REFUSED(InputError, data.sample(NAN, {.with_replacement = true}), "not nan");
}

TEST_P(Samples, RandomSplitsAreDisjointAndCover) {
  for_all([&](int partitions) {
    const auto data = context.range(draw(0, 16), partitions);
    std::vector<double> weights{1.0 * draw(0, 3), 0.1 * draw(1, 3), 1.0 * draw(0, 3)};
    Numbers all;
    for (int i = 0; const auto& split : data.random_split(weights, draw(0, 99))) {
      const Numbers part = split.collect();
      require(weights[i++] > 0 || part.empty());
      all.append_range(part);
    }
    require_equal(sorted(all), data.collect());
  });
  EXPECT_NEAR(context.range(40'000).random_split({3, 1})[1].count(), 10'000, 400);
  EXPECT_REFUSED(InputError, context.range(1).random_split({1, -1}), "not -1");
  EXPECT_REFUSED(InputError, context.range(1).random_split({}), "positive");
}

TEST_P(Samples, TakeSampleHasItsExactSizeWhateverThePartitions) {
  for_all([&](int partitions) {
    const int size = draw(0, 16);
    const int count = draw(0, 20);
    const SampleOptions options{.with_replacement = draw(0, 1) == 1, .seed = draw(0, 99) + 0UL};
    const Numbers sample = context.range(size, partitions).take_sample(count, options);
    require_equal(context.range(size, 2).take_sample(count, options), sample);
    require_equal(std::ssize(sample),
                  options.with_replacement && size > 0 ? count : std::min(count, size));
    require(options.with_replacement || rises(sorted(sample)));
  });
  EXPECT_REFUSED(JobError, context.range(3).take_sample(1L << 50U, {.with_replacement = true}),
                 "hibana.result.limit");
}

TEST_P(Samples, TakeSampleIsEvenAndShuffled) {
  for (const bool replace : {false, true}) {
    const Numbers sample = context.range(10'000).take_sample(4000, {.with_replacement = replace});
    EXPECT_NEAR(std::accumulate(sample.begin(), sample.begin() + 2000, 0.0) / 2000, 5000, 260);
    EXPECT_NEAR(std::accumulate(sample.begin() + 2000, sample.end(), 0.0) / 2000, 5000, 260);
  }
}

TEST_P(Samples, EachKeyHasItsOwnFraction) {
  for_all([&](int partitions) {
    const int size = draw(0, 16);
    const int quarters = draw(0, 4);
    const auto data = in_three_classes(context.range(size, partitions));
    const KeyMap<int, double> fractions{{0, 0}, {1, 1}, {2, quarters / 4.0}};
    const auto rough = data.sample_by_key(fractions);
    require_equal(rough.lookup(0), {});
    require_equal(rough.lookup(1), data.lookup(1));
    const SampleOptions options{.with_replacement = draw(0, 1) == 1, .seed = draw(0, 99) + 0UL};
    std::map<int, Numbers> exact;
    for (const auto& [key, x] : data.sample_by_key_exact(fractions, options).collect()) {
      exact[key].push_back(x);
    }
    require_equal(exact[0], {});
    require_equal(std::ssize(exact[1]), (size + 1) / 3);
    require_equal(std::ssize(exact[2]), (size / 3 * quarters + 3) / 4);
    require(options.with_replacement || rises(exact[2]));
  });
}

TEST_P(Samples, SamplesByKeyAreEven) {
  const auto data = in_three_classes(context.range(30'000, 3));
  const KeyMap<int, double> fractions{{0, 0.07}, {1, 0.5}, {2, 0}};
  EXPECT_NEAR(data.sample_by_key(fractions).lookup(1).size(), 5000, 200);
  for (const bool replace : {false, true}) {
    const auto exact = data.sample_by_key_exact(fractions, {.with_replacement = replace});
    EXPECT_EQ(exact.lookup(0).size(), 700);
    const Numbers half = exact.lookup(1);
    EXPECT_NEAR(std::accumulate(half.begin(), half.end(), 0.0) / 5000, 15'000, 500);
    EXPECT_NEAR(std::set(half.begin(), half.end()).size(),
                replace ? 10'000 * (1 - std::exp(-0.5)) : 5000, 100);
  }
  EXPECT_REFUSED(InputError, data.sample_by_key({{0, 1}}).count(), "no fraction");
}

}  // namespace
}  // namespace hibana::testing
