// Ratings in the proportions of MovieLens 20M: about 145 a user and 750 an item. Each item has one
// of 32 genres. A user follows four of them, and picks their popular items most often. A rating is
// a mean, two biases, the product of two hidden vectors, and noise.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "blocks.hpp"

namespace hibana::datasets {
namespace {

constexpr std::uint32_t genres = 32;
constexpr std::uint32_t followed_genres = 4;
constexpr std::uint64_t block_ratings = 1 << 18;

std::uint32_t items_per_genre(std::uint64_t size) {
  const std::uint64_t items = std::max(size / 750, std::clamp<std::uint64_t>(size / 32, 128, 2000));
  return static_cast<std::uint32_t>(items / genres);
}

/// How many items a user rates. Visits are lognormal, and ever more of them are to items seen
/// before.
std::uint64_t activity(std::uint64_t user, const Options& options) {
  const double choice = items_per_genre(options.size);
  const double visits = Random(options.seed, Purpose::activity, user).lognormal(4.59, 1.1);
  const double bend = std::min(choice, 850.0);
  const double rated = std::clamp(bend * std::log1p(visits / bend), 1.0, 3 * choice);
  return static_cast<std::uint64_t>(std::lround(rated));
}

/// Draws a rank below `count` with a chance that falls as (rank + 30)^-1.3.
class Popularity {
 public:
  explicit Popularity(std::uint32_t count) : last_(count - 1), span_(tail(0) - tail(count)) {}

  std::uint32_t operator()(Random& random) const {
    const double rank = std::pow(tail(0) - span_ * random.uniform(), -1 / decay) - offset;
    return std::min(static_cast<std::uint32_t>(std::max(rank, 0.0)), last_);
  }

 private:
  static constexpr double decay = 0.3;
  static constexpr double offset = 29.5;
  static double tail(double rank) { return std::pow(rank + offset, -decay); }

  std::uint32_t last_;
  double span_;
};

std::set<std::uint32_t> choose_items(std::uint64_t count, const Popularity& popularity,
                                     Random& random) {
  const Permutation favourites(genres, Random(random.bits(), Purpose::user));
  std::set<std::uint32_t> items;
  while (items.size() < count) {
    const std::uint32_t genre = favourites(random.below(followed_genres));
    items.insert(popularity(random) * genres + genre);
  }
  return items;
}

/// The hidden nature of a user or an item.
struct Traits {
  Traits(Random random, double bias_spread) : bias(bias_spread * random.bell()) {
    for (double& factor : factors) factor = 0.4 * random.bell();
  }

  double bias;
  std::array<double, 12> factors;
};

float stars(const Traits& user, const Traits& item, Random& random) {
  const double taste =
      std::inner_product(user.factors.begin(), user.factors.end(), item.factors.begin(), 0.0);
  const double score = 3.5 + user.bias + item.bias + taste + 0.7 * random.bell();
  return static_cast<float>(std::clamp(std::round(2 * score) / 2, 0.5, 5.0));
}

/// A block starts at a user, and counts ratings.
std::vector<Rating> ratings_of(const Block& block, const Options& options, std::uint64_t users) {
  const std::uint32_t choice = items_per_genre(options.size);
  const Popularity popularity(choice);
  const Permutation item_ids(std::uint64_t{choice} * genres, Random(options.seed, Purpose::ids));
  const Renumbering user_ids(users, options);
  std::vector<Rating> rows;
  for (std::uint64_t user = block.first; rows.size() < block.count; ++user) {
    Random random(options.seed, Purpose::user, user);
    const Traits rater(Random(random.bits(), Purpose::user), 0.4);
    const std::uint64_t count = std::min(activity(user, options), block.count - rows.size());
    for (const std::uint32_t item : choose_items(count, popularity, random)) {
      const Traits rated(Random(options.seed, Purpose::item, item), 0.45);
      rows.push_back({user_ids(user), item_ids(item), stars(rater, rated, random)});
    }
  }
  return rows;
}

}  // namespace

Dataset<Rating> ratings(Context& ctx, const Options& options) {
  check_size(options, 1, 100'000'000'000, "ratings");
  std::vector<Block> blocks;
  std::uint64_t users = 0;
  for (std::uint64_t left = options.size; left > 0; ++users) {
    if (blocks.empty() || blocks.back().count >= block_ratings) blocks.push_back({users, 0});
    const std::uint64_t count = std::min(activity(users, options), left);
    blocks.back().count += count;
    left -= count;
  }
  return deal(ctx, std::move(blocks)).flat_map(fn<ratings_of>, options, users);
}

}  // namespace hibana::datasets
