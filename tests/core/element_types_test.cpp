#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <unordered_set>

#include "cluster/order_stream.hpp"
#include "hibana/hibana.hpp"

namespace hibana {
namespace {

struct Named {
  std::string name;
};
struct Derived : Named {
  std::string more;
};
struct WithArray {
  std::string name;
  int numbers[2];
};
struct Payload {
  std::optional<int> number;
  std::string name;
  std::vector<double> values;
};

TEST(Elements, ThatNeverTravelMayBeOfAnyType) {
  Context context;
  using Odd = std::tuple<std::filesystem::path, std::shared_ptr<int>, Derived, WithArray>;
  const auto odd = context.range(5000).map(
      [](std::int64_t i) { return Odd("a/b", std::make_shared<int>(i), {}, {}); });
  EXPECT_EQ(odd.map([](const Odd& all) { return *std::get<1>(all); }).reduce(std::plus{}),
            4999 * 2500);
}

TEST(Elements, AreMeasuredThroughTheirFields) {
  const Payload payload{.name = std::string(1000, 'x'), .values = std::vector<double>(1000)};
  EXPECT_THAT(detail::footprint(payload),
              ::testing::AllOf(::testing::Gt(9000U), ::testing::Lt(12'000U)));
}

TEST(Elements, WithANaNInsideAreOneKeyAndSortLast) {
  using Key = std::vector<std::optional<double>>;
  Context context;
  const auto keys = context.parallelize<Key>({{NAN}, {2.0}, {std::nullopt}, {-NAN}, {1.0}, {2.0}});
  const auto pairs = keys.map([](const Key& key) { return std::pair(key, 1); });
  EXPECT_THAT(pairs.reduce_by_key(std::plus{}).sort_by_key().values().collect(),
              ::testing::ElementsAre(1, 1, 2, 2));
  EXPECT_EQ(pairs.lookup({NAN}).size(), 2U);
}

TEST(Elements, ThatAreHashTablesKeepTheirOrderWhenEncoded) {
  std::unordered_set<std::uint64_t> set;
  for (std::uint64_t i = 0; i < 300; ++i) {
    auto decoded = detail::from_chunks<decltype(set)>(detail::to_chunks(set));
    ASSERT_TRUE(std::ranges::equal(decoded, set));
    set.insert(mix(i));
    decoded.insert(mix(i));
    ASSERT_TRUE(std::ranges::equal(decoded, set));
  }
}

}  // namespace
}  // namespace hibana
