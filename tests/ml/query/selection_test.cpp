#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <ranges>

#include "hibana/array.hpp"
#include "kernels/products.hpp"

namespace hibana::ml::kernels {
namespace {

/// Rows of very different lengths, half of which nearly tie with the one before.
Array<float> skewed_rows(std::size_t count, std::size_t width, std::mt19937& random) {
  std::normal_distribution<float> normal(0.3F, 1);
  Array<float> data(count * width);
  for (std::size_t row = 0; row < count; ++row) {
    const float size = row % 11 == 0 ? 0 : std::exp(normal(random));
    for (std::size_t k = row * width; k < (row + 1) * width; ++k) {
      data[k] =
          row % 2 == 1 ? data[k - width] * (1 + (2e-7F * normal(random))) : size * normal(random);
    }
  }
  return data;
}

void compare_with_the_plain_sweep(std::mt19937& random) {
  const std::size_t width = line * (1 + (random() % 4));
  const std::size_t count = 1 + (random() % 12);
  const Array<float> item_data = skewed_rows(700, width, random);
  const Array<float> user_data = skewed_rows(66, width, random);  // A whole block, and a few.
  const Rows items{item_data.data(), 700, width, width};
  std::vector<float> lengths;
  std::vector<std::uint32_t> allowed;
  std::vector<std::uint32_t> others;
  for (std::uint32_t item = 0; item < items.count; ++item) {
    lengths.push_back(length_of({items[item], width}));
    (random() % 4 == 0 ? others : allowed).push_back(item);
  }
  const auto select = [&](std::span<const std::uint32_t> excluded, const Catalogue& catalogue,
                          std::size_t at_once) {
    std::vector<Selection> users;
    for (std::size_t start = 0; start < user_data.size(); start += width) {
      users.push_back({.factors = &user_data[start], .excluded = excluded});
    }
    for (const auto some : users | std::views::chunk(at_once)) {
      select_best(items, count, some, catalogue);
    }
    std::vector<std::pair<float, std::uint32_t>> found;
    for (const Selection& user : users) {
      for (const auto& [score, item] : user.best) found.emplace_back(score, item);
    }
    return found;
  };
  std::vector<std::uint32_t> all(std::from_range, std::views::iota(0U, 700U));
  for (auto* order : {&allowed, &all}) {
    std::ranges::shuffle(*order, random);  // Equal scores then come in any order.
    std::ranges::stable_sort(*order, std::greater{}, [&](auto item) { return lengths[item]; });
  }
  const auto plain = select(others, {}, 66);
  ASSERT_EQ(plain.size(), 66 * count);
  for (const std::size_t at_once : {1, 4, 66}) {
    ASSERT_EQ(select({}, {.lengths = lengths, .order = allowed}, at_once), plain);
    ASSERT_EQ(select({}, {.lengths = lengths, .order = all, .denied = others}, at_once), plain);
  }
}

TEST(Selections, DoNotChangeWithTheLengthsOrWithTheOtherUsers) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(1);
    for (int trial = 0; trial < 8; ++trial) compare_with_the_plain_sweep(random);
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace hibana::ml::kernels
