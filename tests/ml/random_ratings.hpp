#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "hibana/ml/ratings.hpp"

namespace hibana::testing {

/// Distinct pairs of users and items numbered from 0, every one of which has a rating. The values
/// are whole numbers from `lowest` to `lowest + 4`, and follow two tastes.
inline std::vector<ml::Rating> random_ratings(int users, int items, unsigned seed, int lowest = 1) {
  std::mt19937 random(seed);
  std::vector<ml::Rating> ratings;
  for (int user = 0; user < users; ++user) {
    for (int item = 0; item < items; ++item) {
      if (random() % 5 != 0 && user % items != item && item % users != user) continue;
      const int value = lowest + (user % 2 == item % 2 ? 2 : 0) + static_cast<int>(random() % 3);
      ratings.push_back({user, item, static_cast<float>(value)});
    }
  }
  std::ranges::shuffle(ratings, random);
  return ratings;
}

}  // namespace hibana::testing
