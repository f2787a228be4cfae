#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "hibana/context.hpp"
#include "hibana/io/table_plan.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::ml::detail {

/// The columns of a plan of ratings or of pairs.
inline constexpr std::size_t user_column = 0;
inline constexpr std::size_t item_column = 1;
inline constexpr std::size_t value_column = 2;

/// The usual headings of a column of users and of items, best first.
inline constexpr std::array user_names{"user",    "uid",     "customer", "reviewer", "member",
                                       "account", "visitor", "listener", "client",   "person"};
inline constexpr std::array item_names{"item",  "iid",     "movie", "product", "artist", "song",
                                       "track", "book",    "isbn",  "asin",    "sku",    "film",
                                       "game",  "article", "video", "business"};

/// What the name of the value column says about its values.
enum class Heading : std::uint8_t { silent, rating, count };

[[nodiscard]] Heading heading_of_values(const TablePlan& plan);
[[nodiscard]] Heading heading_of_values(const std::string& label);

/// A plan that reads only the users and the items, and knows where any values are.
[[nodiscard]] TablePlan plan_unread_values(const std::string& path, const RatingColumns& columns);

/// The same, as if there were no values.
[[nodiscard]] TablePlan plan_pairs(const std::string& path, const RatingColumns& columns);

/// Sets bad rows aside, if that was asked for, and publishes the plan's notices.
[[nodiscard]] TablePlan ready_to_read(Context& context, TablePlan plan);

/// The rows of a table, in partitions of a few megabytes.
[[nodiscard]] Dataset<Rating> table_rows(Context& context, const TablePlan& plan);

/// Throws `InputError` for a value that no table could hold.
void check_value(const Rating& row);

}  // namespace hibana::ml::detail
