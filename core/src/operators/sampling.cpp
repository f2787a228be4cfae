#include "hibana/operators/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "hibana/errors.hpp"
#include "hibana/operators/actions.hpp"

namespace hibana::detail {

std::int64_t RandomStream::below(std::int64_t end) {
  return static_cast<std::int64_t>(static_cast<__uint128_t>(bits()) * end >> 64U);
}

double RandomStream::exponential() { return -std::log1p(-uniform()); }

std::int64_t Sampler::share(std::int64_t wanted, std::int64_t left) {
  if (!replace_) return random_.below(left) < wanted ? 1 : 0;
  if (left == 1) return wanted;
  // Each draw hits this element with chance 1 / left, so the misses between hits are geometric.
  const double rate = -std::log1p(-1 / static_cast<double>(left));
  const auto until_hit = [&] { return std::floor(random_.exponential() / rate) + 1; };
  std::int64_t hits = 0;
  double draws = until_hit();
  for (; draws <= static_cast<double>(wanted); ++hits) draws += until_hit();
  return hits;
}

void check_fraction(double fraction, const SampleOptions& options) {
  const double most = options.with_replacement ? 1e9 : 1;
  if (fraction >= 0 && fraction <= most) return;
  throw InputError(fmt::format("a sample's fraction is from 0 to {} {} replacement, not {}", most,
                               options.with_replacement ? "with" : "without", fraction));
}

void throw_key_without_fraction() {
  throw InputError("sample_by_key met a key that has no fraction; give it 0 to leave it out");
}

std::int64_t exact_sample_size(double fraction, std::int64_t size) {
  // 0.07 * 100 is a hair over 7 in doubles, and means 7.
  constexpr double shy = 1 - 2 * std::numeric_limits<double>::epsilon();
  return static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(size) * shy));
}

std::vector<double> cut_by_weights(const std::vector<double>& weights) {
  std::vector<double> cuts{0};
  for (const double weight : weights) {
    if (!(weight >= 0)) {
      throw InputError(fmt::format("random_split needs weights of 0 or more, not {}", weight));
    }
    cuts.push_back(cuts.back() + weight);
  }
  const double total = cuts.back();
  if (total == 0 || std::isinf(total)) {
    throw InputError(
        fmt::format("random_split needs weights with a positive, finite sum, not {}", total));
  }
  for (double& cut : cuts) cut /= total;
  return cuts;
}

Draws draw_positions(const Node& node, std::int64_t count, std::int64_t size,
                     const SampleOptions& options) {
  if (!options.with_replacement || size == 0) count = std::min(count, size);
  check_result_size(node, count, 2 * sizeof(std::int64_t));
  RandomStream random(options.seed, -1);
  Draws draws;
  if (options.with_replacement) {
    for (std::int64_t i = 0; i < count; ++i) draws.positions.push_back(random.below(size));
  } else {
    boost::unordered_flat_set<std::int64_t, Hash> chosen;  // Floyd's algorithm.
    for (std::int64_t last = size - count; last < size; ++last) {
      if (!chosen.insert(random.below(last + 1)).second) chosen.insert(last);
    }
    draws.positions.assign(chosen.begin(), chosen.end());
  }
  std::ranges::sort(draws.positions);
  draws.order.resize(count);
  std::ranges::iota(draws.order, 0);
  for (std::int64_t i = 1; i < count; ++i) {
    std::swap(draws.order[i], draws.order[random.below(i + 1)]);
  }
  return draws;
}

}  // namespace hibana::detail
