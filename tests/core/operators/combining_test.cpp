#include <array>
#include <set>

#include "matrix.hpp"

namespace hibana::testing {
namespace {

using Combining = Matrix;
INSTANTIATE_TEST_SUITE_P(, Combining, masters());

using WordPairs = std::vector<std::pair<std::string, std::string>>;

TEST_P(Combining, AUnionHasEveryPartitionInTurn) {
  for_all([&](int partitions) {
    const Words left = draw_words();
    const Words right = draw_words();
    const int others = draw_partitions();
    const auto a = context.parallelize(left, partitions);
    const auto b = context.parallelize(right, others);
    auto expected = slices(left, partitions);
    expected.append_range(slices(right, others));
    require_equal(a.union_with(b).glom().collect(), expected);
    expected.append_range(slices(left, partitions));
    require_equal(context.union_of(std::vector{a, b, a}).glom().collect(), expected);
  });
  EXPECT_EQ(context.union_of<std::string>({}).count(), 0);
}

TEST_P(Combining, DistinctAndIntersectionDropRepeatsAndSubtractKeepsThem) {
  for_all([&](int partitions) {
    const Words left = draw_words();
    const Words right = draw_words();
    const std::set<std::string> in_left(left.begin(), left.end());
    Words both;
    Words only_left;
    for (const auto& word : in_left) {
      if (std::ranges::contains(right, word)) both.push_back(word);
    }
    for (const auto& word : sorted(left)) {
      if (!std::ranges::contains(right, word)) only_left.push_back(word);
    }
    const auto a = context.parallelize(left, partitions);
    const auto b = context.parallelize(right, draw_partitions());
    require_equal(sorted(a.distinct().collect()), {in_left.begin(), in_left.end()});
    require_equal(sorted(a.intersection(b).collect()), both);
    require_equal(sorted(a.subtract(b, 2).collect()), only_left);
    require_equal(a.distinct(5).partitions(), 5);
    require_equal(a.intersection(b).partitions(), std::max(partitions, b.partitions()));
  });
}

TEST_P(Combining, ACartesianProductHasAPartitionForEachTwo) {
  for_all([&](int partitions) {
    const Words left = draw_words();
    const Words right = draw_words();
    const int others = draw(1, 3);
    WordPairs expected;
    for (const Words& lefts : slices(left, partitions)) {
      for (const Words& rights : slices(right, others)) {
        for (const auto& l : lefts) {
          for (const auto& r : rights) expected.emplace_back(l, r);
        }
      }
    }
    const auto product =
        context.parallelize(left, partitions).cartesian(context.parallelize(right, others));
    require_equal(product.collect(), expected);
    require_equal(product.partitions(), partitions * others);
  });
  const auto wide = context.parallelize(Words{}, 65'536);
  EXPECT_REFUSED(InputError, wide.cartesian(wide), "partitions");
}

TEST_P(Combining, CoalesceKeepsTheOrderInOneStage) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const int wanted = draw_partitions();
    const auto fewer = context.parallelize(words, partitions).coalesce(wanted);
    require_equal(stages_of([&] { require_equal(fewer.collect(), words); }),
                  {std::min(partitions, wanted)});
  });
  EXPECT_REFUSED(InputError, context.range(5).coalesce(0), "partitions");
}

TEST_P(Combining, ZipsPairByPosition) {
  for_all([&](int partitions) {
    const Words words = draw_words();
    const Words reversed(words.rbegin(), words.rend());
    WordPairs zipped;
    std::vector<std::pair<std::string, std::int64_t>> indexed;
    std::vector<std::pair<std::string, std::int64_t>> identified;
    for (int part = 0; const Words& slice : slices(words, partitions)) {
      for (int place = 0; const auto& word : slice) {
        zipped.emplace_back(word, reversed[zipped.size()]);
        indexed.emplace_back(word, indexed.size());
        identified.emplace_back(word, part + place++ * partitions);
      }
      ++part;
    }
    const auto data = context.parallelize(words, partitions);
    require_equal(data.zip(context.parallelize(reversed, partitions)).collect(), zipped);
    require_equal(data.zip_with_index().collect(), indexed);
    require_equal(data.zip_with_unique_id().collect(), identified);
  });
}

TEST_P(Combining, ZipSaysWhichLengthsDiffer) {
  const auto words = [&](int size, int partitions) {
    return context.parallelize(Words(size), partitions);
  };
  EXPECT_REFUSED(InputError, words(4, 2).zip(words(4, 3)), "partitions, not 2 and 3");
  EXPECT_REFUSED(JobError, words(5, 2).zip(words(4, 2)).count(),
                 "partition 1 has 3 elements on the left and 2 on the right");
  EXPECT_REFUSED(JobError, words(0, 1).zip(words(1, 1)).count(), "0 elements on the left and 1");
}

TEST_P(Combining, ZippedPartitionsMayDifferInLength) {
  for_all([&](int partitions) {
    const Words left = draw_words();
    const Words right = draw_words();
    std::vector<Words> expected = slices(left, partitions);
    for (int i = 0; const Words& part : slices(right, partitions)) expected[i++].append_range(part);
    const auto a = context.parallelize(left, partitions);
    const auto b = context.parallelize(right, partitions);
    const auto append = [](Words first, const Words& second) {
      first.append_range(second);
      return first;
    };
    require_equal(a.zip_partitions(b, append).glom().collect(), expected);
    using Part = const Sequence<std::string>&;
    const auto sizes = [](Part p, Part q, Part r, auto... rest) {
      return std::array{p.size() + 100 * q.size() + r.size() + (rest.size() + ...)};
    };
    require_equal(a.zip_partitions(b, a, sizes, Words(1)).sum(),
                  2 * left.size() + 100 * right.size() + partitions);
    require_equal(a.zip_partitions(b, a, b, sizes).sum(), 2 * left.size() + 101 * right.size());
  });
}

}  // namespace
}  // namespace hibana::testing
