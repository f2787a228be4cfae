#include "query/ranking_metrics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hibana::ml::detail {

void RankingSums::add(const List& list, std::span<const std::uint64_t> relevant,
                      std::size_t count) {
  const auto discount = [](std::size_t place) { return 1 / std::log2(place + 2); };
  double hits = 0;
  double gain = 0;
  double precisions = 0;
  for (std::size_t place = 0; place < list.size(); ++place) {
    const std::uint32_t item = list[place].item;
    listed[item / 64] |= std::uint64_t{1} << (item % 64);
    if (!std::ranges::binary_search(relevant, item)) continue;
    gain += discount(place);
    precisions += ++hits / static_cast<double>(place + 1);
  }
  const std::size_t possible = std::min(relevant.size(), count);
  double ideal_gain = 0;
  for (std::size_t place = 0; place < possible; ++place) ideal_gain += discount(place);

  precision += hits / static_cast<double>(count);
  recall += hits / static_cast<double>(relevant.size());
  ndcg += gain / ideal_gain;
  average_precision += precisions / static_cast<double>(possible);
}

RankingSums& RankingSums::operator+=(const RankingSums& other) {
  precision += other.precision;
  recall += other.recall;
  ndcg += other.ndcg;
  average_precision += other.average_precision;
  for (std::size_t i = 0; i < listed.size(); ++i) listed[i] |= other.listed[i];
  return *this;
}

std::size_t RankingSums::items_listed() const {
  std::size_t count = 0;
  for (const std::uint64_t word : listed) count += std::popcount(word);
  return count;
}

}  // namespace hibana::ml::detail
