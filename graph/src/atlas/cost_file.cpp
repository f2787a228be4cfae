// A table of new costs.

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "atlas/pair_table.hpp"
#include "formats/lines.hpp"
#include "formats/link_source.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/atlas/changes.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph {
namespace {

constexpr std::size_t cost_column = 2;
constexpr std::size_t name_column = 3;

/// The plan if the table has a heading for that one of the columns, whatever else it lacks.
std::optional<TablePlan> plan_if_headed(const std::string& path, std::vector<ColumnRequest> columns,
                                        std::size_t wanted, const TableOptions& options) try {
  for (ColumnRequest& column : columns) column.required = column.positional = column.strict = false;
  columns[wanted].required = true;
  TablePlan plan = plan_table(path, columns, options);
  return plan.names_columns ? std::optional(std::move(plan)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // Any other fault comes up again.
}

TablePlan plan_costs(const std::string& path, const std::string& cost_name,
                     const TableOptions& options) {
  std::vector<ColumnRequest> columns = link_columns("");
  columns.resize(name_column + 1);
  columns[0].checked = columns[cost_column].required = true;
  columns[cost_column].cure =
      "give numbers under the heading \"cost\", and close a link with --without";

  // The table may be a copy of the network's, so the cost that is in use outranks the usual names.
  std::vector<ColumnRequest> in_use = columns;
  in_use[cost_column].names = {name_key(cost_name)};
  if (!cost_name.empty() && plan_if_headed(path, in_use, cost_column, options)) columns = in_use;

  const auto named = plan_if_headed(path, columns, name_column, options);
  if (named && !named->has(0) && !named->has(1)) {
    for (const std::size_t end : {0, 1}) columns[end].required = columns[end].positional = false;
    columns[name_column].required = true;
  }
  return plan_table(path, columns, options);
}

/// Finds the links that a row means: by its ends if it has them, and by its name if it has one.
class LinkFinder {
 public:
  LinkFinder(const Atlas& atlas, const TablePlan& plan)
      : atlas_(atlas), plan_(plan), first_(atlas.arcs.size()), next_(atlas.arcs.size()) {
    for (auto id = static_cast<ArcId>(atlas.arcs.size()); id-- > 0;) {
      const AtlasArc& arc = atlas.arcs[id];
      if (!plan.has(0) && atlas.links[arc.link].arc != id) continue;
      const std::uint64_t own =
          plan.has(0) ? key({arc.from, arc.to}) : hash_bytes(atlas.link_name(arc.link));
      next_[id] = std::exchange(first_.try_emplace(own, no_arc).first->second, id);
    }
  }

  /// Ascending, and valid until the next call.
  [[nodiscard]] std::span<const LinkId> find(const PairRow& row) {
    const std::string_view name = name_in(row);
    const auto first = first_.find(plan_.has(0) ? key(row.ends) : hash_bytes(name));
    found_.clear();
    for (ArcId id = first == first_.end() ? no_arc : first->second; id != no_arc; id = next_[id]) {
      const LinkId link = atlas_.arcs[id].link;
      if (name.empty() || atlas_.link_name(link) == name) found_.push_back(link);
    }
    return found_;
  }

  [[nodiscard]] std::optional<std::string> check(const PairRow& row) {
    if (!find(row).empty()) return std::nullopt;
    std::string fault = "in " + atlas_.source + ", there is no link";
    if (!name_in(row).empty() || !plan_.has(0)) fault += " " + excerpt(name_in(row));
    if (!plan_.has(0)) return fault;
    return fault + " from " + atlas_.name(row.ends.from).str() + " to " +
           atlas_.name(row.ends.to).str();
  }

 private:
  static std::uint64_t key(VertexPair ends) { return std::uint64_t{ends.from} << 32U | ends.to; }

  [[nodiscard]] std::string_view name_in(const PairRow& row) const {
    return plan_.has(name_column) ? row.batch.columns[name_column].texts[row.row] : "";
  }

  const Atlas& atlas_;
  const TablePlan& plan_;
  boost::unordered_flat_map<std::uint64_t, ArcId> first_;
  std::vector<ArcId> next_;  // With the same key.
  std::vector<LinkId> found_;
};

/// The rows that fit the same links.
struct Mentions {
  std::uint32_t rows = 0;
  std::uint32_t links = 0;
};

}  // namespace

std::vector<LinkCost> load_link_costs(const std::string& path, const Atlas& atlas, Notices& notices,
                                      const TableOptions& options) {
  TablePlan plan = plan_costs(path, atlas.cost_name, options);
  LinkFinder finder(atlas, plan);
  std::vector<Mentions> mentions(atlas.links.size());  // By the first of their links.
  std::vector<LinkCost> costs;
  const auto add = [&](const PairRow& row) {
    const auto links = finder.find(row);
    Mentions& seen = mentions[links[0]];
    seen.links = links.size();
    const std::size_t count = seen.rows == 0 ? links.size() : 1;
    for (const LinkId link : links | std::views::drop(seen.rows++) | std::views::take(count)) {
      costs.push_back({link, row.number(cost_column)});
    }
  };
  read_pair_table(plan, atlas, notices, add, [&](const PairRow& row) { return finder.check(row); });

  for (const auto [link, seen] : std::views::enumerate(mentions)) {
    if (seen.rows <= 1 || seen.rows == seen.links) continue;
    const AtlasArc& arc = atlas.arcs[atlas.links[link].arc];
    throw InputError(path + ": " + std::to_string(seen.rows) + " rows fit link " +
                     atlas.link_name(arc.link) + ", from " + atlas.name(arc.from).str() + " to " +
                     atlas.name(arc.to).str() + "; give one row" +
                     (seen.links > 1 ? ", or one for each parallel link" : ""));
  }
  if (costs.empty()) notices.push_back(path + ": has no rows, so no cost changes");
  return costs;
}

}  // namespace hibana::graph
