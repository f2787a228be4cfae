// The flags that choose the columns of a table of ratings.
#pragma once

#include <vector>

#include "argument.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::cli {

/// `arguments`, followed by the flags that choose the columns of a table of pairs.
inline std::vector<Argument> with_pair_columns(ml::RatingColumns& columns,
                                               std::vector<Argument> arguments) {
  arguments.push_back(option("--user-column", "COLUMN", columns.user, "By heading or position"));
  arguments.push_back(option("--item-column", "COLUMN", columns.item, "By heading or position"));
  return arguments;
}

inline std::vector<Argument> with_rating_columns(ml::RatingColumns& columns,
                                                 std::vector<Argument> arguments) {
  arguments = with_pair_columns(columns, std::move(arguments));
  arguments.push_back(
      option("--value-column", "COLUMN", columns.value, "By heading or position, or none"));
  return arguments;
}

}  // namespace hibana::cli
