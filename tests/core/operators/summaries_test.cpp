#include <cmath>
#include <limits>
#include <set>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Summaries = Matrix;
INSTANTIATE_TEST_SUITE_P(, Summaries, masters());

using Counts = std::vector<std::int64_t>;
using Doubles = std::vector<double>;

bool near(double actual, double expected) {
  return std::isnan(expected) ? std::isnan(actual)
                              : std::abs(actual - expected) <= 1e-7 * (1 + std::abs(expected));
}

TEST_P(Summaries, MomentsAgreeWithTwoPassesEvenFarFromZero) {
  for_all([&](int partitions) {
    const std::vector<int> small = draw_numbers(-50, 50);
    const int offset = draw(0, 1) * 1'000'000'000;
    const auto size = static_cast<double>(small.size());
    std::vector<int> numbers;
    double total = 0;
    double squares = 0;
    for (const int number : small) total += number;
    for (const int number : small) {
      squares += (number - total / size) * (number - total / size);
      numbers.push_back(number + offset);
    }
    const auto data = context.parallelize(numbers, partitions);
    const Statistics stats = data.stats();
    require_equal(stats.count(), std::ssize(numbers));
    require_equal(stats.sum(), total + size * offset);
    require_equal(data.sum(), std::llround(total + size * offset));
    require(near(data.mean() - offset, total / size));
    require(near(data.variance(), squares / size));
    require(near(data.stdev(), std::sqrt(squares / size)));
    require(near(data.sample_variance(), size > 1 ? squares / (size - 1) : NAN));
    require(near(data.sample_stdev(), size > 1 ? std::sqrt(squares / (size - 1)) : NAN));
    require(near(stats.min() - offset, small.empty() ? NAN : sorted(small).front()));
    require(near(stats.max() - offset, small.empty() ? NAN : sorted(small).back()));
  });
}

TEST_P(Summaries, SumsLoseNothingOnTheWay) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  for (const int partitions : {1, 2, 7}) {
    EXPECT_EQ(context.parallelize(Doubles{1, 1e100, 1, -1e100}, partitions).sum(), 2);
    EXPECT_EQ(context.parallelize(Counts{most, most, -most, -3}, partitions).sum(), most - 3);
    EXPECT_REFUSED(JobError, context.parallelize(Counts{most, 1}, partitions).sum(), "64 bits");
    EXPECT_EQ(context.parallelize(Doubles{1, INFINITY, 2}, partitions).mean(), INFINITY);
    EXPECT_EQ(context.parallelize(Doubles{1e308, 1e308}, partitions).mean(), 1e308);
    const auto spoilt = context.parallelize(Doubles{1, 2, NAN, 3}, partitions).stats();
    for (const double figure : {spoilt.min(), spoilt.max(), spoilt.mean(), spoilt.variance()}) {
      EXPECT_TRUE(std::isnan(figure));
    }
  }
}

TEST_P(Summaries, OnlyTheLastBucketHasItsUpperEdge) {
  for_all([&](int partitions) {
    const std::vector<int> numbers = draw_numbers(-9, 9);
    const auto counted = [&](const Doubles& edges) {
      Counts counts(edges.size() - 1);
      for (const int x : numbers) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
          counts[i] +=
              edges[i] <= x && (i + 1 == counts.size() ? x <= edges[i + 1] : x < edges[i + 1]);
        }
      }
      return counts;
    };
    const auto data = context.parallelize(numbers, partitions);
    Doubles edges{static_cast<double>(draw(-10, 0))};
    for (int i = draw(1, 4); i > 0; --i) edges.push_back(edges.back() + draw(1, 5));
    require_equal(data.histogram(edges).counts, counted(edges));
    if (numbers.empty()) return;
    const auto [least, most] = std::ranges::minmax(numbers);
    const int buckets = draw(1, 6);
    const Histogram even = data.histogram(buckets);
    require_equal(std::ssize(even.counts), least == most ? 1 : buckets);
    for (int i = 0; const double edge : even.edges) {
      require(near(edge, least + 1.0 * i++ * (most - least) / buckets));
    }
    require_equal(even.counts, counted(even.edges));
  });
}

TEST_P(Summaries, HistogramsLeaveOutNaNAndTakeInfiniteEdges) {
  const auto of = [&](Doubles numbers) { return context.parallelize(std::move(numbers), 3); };
  const auto wild = of({NAN, -INFINITY, -1, 0, INFINITY});
  EXPECT_EQ(wild.histogram({-INFINITY, 0, INFINITY}).counts, (Counts{2, 2}));
  EXPECT_EQ(wild.histogram({-1, 0}).counts, (Counts{2}));
  EXPECT_EQ(of({NAN, 1, 3, NAN}).histogram(2).edges, (Doubles{1, 2, 3}));
  EXPECT_EQ(of({-1e308, 1e308}).histogram(2).edges, (Doubles{-1e308, 0, 1e308}));
  EXPECT_EQ(context.range(100 + 1).histogram(100).counts[7], 1);
  EXPECT_REFUSED(JobError, wild.histogram(2), "infinite");
  EXPECT_REFUSED(JobError, of({NAN}).histogram(2), "no numbers");
  EXPECT_REFUSED(InputError, wild.histogram(0), "buckets, not 0");
  EXPECT_REFUSED(InputError, wild.histogram(Doubles{1}), "two edges");
  EXPECT_REFUSED(InputError, wild.histogram({1, 1}), "must rise");
  EXPECT_REFUSED(InputError, wild.histogram({1, NAN}), "must rise");
}

TEST_P(Summaries, SmallDistinctCountsAreExactAtFinePrecision) {
  for_all([&](int partitions) {
    const Entries entries = draw_entries();
    std::map<int, std::set<std::string>> groups;
    for (const auto& [key, word] : entries) groups[key].insert(word);
    std::vector<std::pair<int, std::int64_t>> expected;
    std::int64_t total = 0;
    for (const auto& [key, words] : groups)
      total += expected.emplace_back(key, words.size()).second;
    const auto data = context.parallelize(entries, partitions);
    require_equal(data.count_approx_distinct(0.01), total);
    require_equal(sorted(data.count_approx_distinct_by_key(0.01).collect()), expected);
  });
}

TEST_P(Summaries, LargeDistinctCountsAreWithinTheirError) {
  for (const std::int64_t size : {100, 1000, 30'000, 500'000}) {
    const auto twice = context.range(size, 7).union_with(context.range(size, 2));
    for (const double error : {0.05, 0.01}) {
      EXPECT_NEAR(static_cast<double>(twice.count_approx_distinct(error)) / size, 1, 3 * error);
    }
  }
  EXPECT_REFUSED(InputError, context.range(1).count_approx_distinct(0), "relative error");
}

}  // namespace
}  // namespace hibana::testing
