#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "hibana/errors.hpp"
#include "hibana/io/table_head.hpp"
#include "io/table/parquet_column.hpp"
#include "io/table/parquet_table.hpp"

namespace hibana {
namespace {

using detail::Leaf;
using detail::OpenParquet;
using detail::Stored;

/// What pandas, Spark, DuckDB and Polars call the columns of a table that had no header.
bool is_made_up(std::string_view name) {
  constexpr std::array<std::string_view, 5> stems = {"", "_", "_c", "column", "column_"};
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  return stem < name.size() && std::ranges::contains(stems, name.substr(0, stem));
}

/// Unless the user chooses it, the index that pandas adds is no part of the table.
bool is_spare_index(const std::string& name, Requests requests) {
  return name.starts_with("__index_level_") &&
         !std::ranges::contains(requests, name, &ColumnRequest::chosen);
}

void gather_headings(TablePlan& plan, Requests requests) {
  std::set<std::string> seen;
  for (const TextFile& file : plan.source.files) {
    const OpenParquet open(plan.source, file);
    std::set<std::string> keys;
    for (const Leaf& leaf : open.leaves()) {
      // A later part may spell a name in another case.
      const std::string key = heading_key(leaf.name);
      const auto is_alike = [&](const std::string& name) { return same_heading(name, leaf.name); };
      const bool known = std::ranges::contains(plan.headings, leaf.name) ||
                         (!key.empty() && !keys.contains(key) && seen.contains(key) &&
                          std::ranges::any_of(plan.headings, is_alike));
      keys.insert(key);
      if (!known && !is_spare_index(leaf.name, requests)) plan.headings.push_back(leaf.name);
      if (plan.headings.size() > most_table_fields) {
        throw InputError(file.name + ": there are more than the limit of " +
                         std::to_string(most_table_fields) + " columns");
      }
    }
    seen.merge(keys);
  }
  plan.width = static_cast<std::uint32_t>(plan.headings.size());
}

/// The first cells of each column, as far as they show which columns hold numbers.
void sample(const TextSource& source, TableHead& head) {
  for (const TextFile& file : source.files) {
    const OpenParquet open(source, file);
    const auto groups = open.groups();
    if (groups.empty()) continue;
    for (auto [heading, cells] : std::views::zip(head.headings, head.cells)) {
      const auto found = open.find(heading);
      const Leaf& leaf = open.leaf(found);
      if (leaf.stored == Stored::other || !leaf.lists.empty()) continue;
      const bool numeric = leaf.stored >= Stored::integer && leaf.stored <= Stored::decimal;
      ParquetTableColumn column(open, groups[0], found);
      while (cells.size() < std::min(groups[0].rows, std::uint64_t{100})) {
        const std::string_view cell = column.as_text(column.take(column.ready(1)))[0];
        cells.emplace_back(cell.empty() && numeric ? "0" : cell.substr(0, 100));
      }
    }
    return;
  }
}

/// Whether a column may have to be guessed, which takes a look at all the others.
bool leaves_doubt(const TablePlan& plan, Requests requests) {
  return std::ranges::any_of(requests, [&](const ColumnRequest& request) {
    const auto matches = [&](const std::string& name) {
      return match_heading(name, request.names, request.kind).has_value();
    };
    return request.positional && request.kind != CellKind::unread && request.chosen.empty() &&
           std::ranges::none_of(plan.headings, matches);
  });
}

}  // namespace

void plan_parquet_table(TablePlan& plan, Requests requests) {
  gather_headings(plan, requests);
  TableHead head{plan.source.name, plan.headings, {}};
  head.cells.resize(plan.width);
  if (leaves_doubt(plan, requests)) sample(plan.source, head);
  if (std::ranges::all_of(plan.headings, is_made_up) &&
      std::ranges::all_of(requests, &std::string::empty, &ColumnRequest::chosen)) {
    head.headings.clear();
  }
  TablePlan found = plan_columns(head, {std::from_range, requests});
  plan.columns = std::move(found.columns);
  plan.notices.append_range(found.notices);
  plan.names_columns = names_required(plan.headings, requests);
}

}  // namespace hibana
