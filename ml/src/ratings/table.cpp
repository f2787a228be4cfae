#include "ratings/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "hibana/ascii.hpp"
#include "hibana/io/table_reader.hpp"
#include "hibana/ml/rating_table.hpp"

namespace hibana::ml {
namespace detail {
namespace {

constexpr std::array rating_names{"rating", "ratings", "stars", "overall", "grade", "vote"};
constexpr std::array neutral_names{"score", "value", "preference", "weight", "strength", "label"};
constexpr std::array count_names{"count",  "counts", "plays",     "playcount", "listens",
                                 "clicks", "views",  "purchases", "quantity",  "qty",
                                 "amount", "hours",  "visits",    "frequency", "confidence"};

std::vector<ColumnRequest> requests_for(const RatingColumns& columns, CellKind value_kind) {
  std::vector<std::string> value_names(rating_names.begin(), rating_names.end());
  value_names.append_range(count_names);
  value_names.append_range(neutral_names);
  std::vector<std::string> item_headings(std::from_range, item_names);
  item_headings.emplace_back("title");
  return {{.role = "user",
           .names = {std::from_range, user_names},
           .chosen = columns.user,
           .cure = "choose the column with --user-column"},
          {.role = "item",
           .names = item_headings,
           .chosen = columns.item,
           .cure = "choose the column with --item-column"},
          {.role = "value",
           .kind = value_kind,
           .names = value_names,
           .required = false,
           .strict = value_kind == CellKind::number,
           .chosen = columns.value == "none" ? "" : columns.value,
           .cure = "choose the column with --value-column, or give it \"none\"",
           .names_apart = rating_names.size()},
          {.role = "time",
           .kind = CellKind::unread,
           .names = {"timestamp", "time", "date", "datetime", "ts", "unixreviewtime", "createdat"},
           .required = false}};
}

std::vector<Rating> read_rows(int part, const TablePlan& plan, int parts) {
  IdEncoder ids;
  std::vector<Rating> rows;
  read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
    const auto values = batch.columns[value_column].numbers;
    for (std::size_t row = 0; row < batch.rows; ++row) {
      rows.push_back({.user = ids.decode(batch.columns[user_column].ids[row]),
                      .item = ids.decode(batch.columns[item_column].ids[row]),
                      .value = values.empty() ? 1 : static_cast<float>(values[row].to_double())});
    }
  });
  return rows;
}

}  // namespace

Heading heading_of_values(const TablePlan& plan) {
  if (!plan.has(value_column)) return Heading::count;
  return heading_of_values(plan.label(*plan.columns[value_column].field));
}

Heading heading_of_values(const std::string& label) {
  std::string heading = in_lower_case(label);
  std::erase_if(heading, [](char c) { return !is_ascii_digit(c) && (c < 'a' || c > 'z'); });
  const auto begins = [&](std::string_view name) { return heading.starts_with(name); };
  if (std::ranges::any_of(rating_names, begins)) return Heading::rating;
  return std::ranges::any_of(count_names, begins) ? Heading::count : Heading::silent;
}

TablePlan plan_unread_values(const std::string& path, const RatingColumns& columns) {
  TablePlan plan = plan_table(path, requests_for(columns, CellKind::unread), columns.table);
  if (columns.value == "none") plan.columns[value_column].field.reset();
  return plan;
}

TablePlan plan_pairs(const std::string& path, const RatingColumns& columns) {
  TablePlan plan = plan_unread_values(path, columns);
  plan.columns[value_column].field.reset();
  return plan;
}

TablePlan ready_to_read(Context& context, TablePlan plan) {
  set_bad_rows_aside(plan);
  for (const std::string& text : plan.notices) context.publish(event::Notice{text});
  return plan;
}

Dataset<Rating> table_rows(Context& context, const TablePlan& plan) {
  constexpr std::uint64_t part_bytes = 4 << 20;
  // A packed file is read from its start by every part that reads from it.
  const bool seekable = std::ranges::all_of(plan.source.files, &TextFile::seekable);
  const std::uint64_t by_size =
      seekable ? plan.source.size() / part_bytes : plan.source.files.size();
  const int parts = std::max(context.default_partitions(), static_cast<int>(by_size));
  return context.generate(parts, fn<read_rows>, plan, parts);
}

void check_value(const Rating& row) {
  if (std::abs(row.value) < largest_table_number) return;
  throw InputError(
      fmt::format("the value {} of user \"{}\" and item \"{}\" is not a number below {}", row.value,
                  row.user.str(), row.item.str(), largest_table_number));
}

}  // namespace detail

TablePlan plan_ratings(const std::string& path, const RatingColumns& columns) {
  if (columns.value == "none") return detail::plan_pairs(path, columns);
  return plan_table(path, detail::requests_for(columns, CellKind::number), columns.table);
}

TablePlan plan_ratings(const TableHead& head, const RatingColumns& columns) {
  const CellKind values = columns.value == "none" ? CellKind::unread : CellKind::number;
  TablePlan plan = plan_columns(head, detail::requests_for(columns, values));
  if (values == CellKind::unread) plan.columns[detail::value_column].field.reset();
  return plan;
}

}  // namespace hibana::ml
