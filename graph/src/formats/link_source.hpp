#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "hibana/broadcast.hpp"
#include "hibana/graph/atlas.hpp"
#include "hibana/graph/link_table.hpp"
#include "hibana/graph/table_columns.hpp"
#include "hibana/io/table_reader.hpp"

namespace hibana::graph {

enum class LinkFormat : std::uint8_t { table, dimacs_arcs, dimacs_edges, whole, memory };

/// How to read a file of links. Every format is a table to the reader.
struct LinkSource {
  /// The columns of `table`.
  enum Column : std::uint8_t { start, end, cost, name, capacity, groups, relationship, tag };

  LinkFormat format = LinkFormat::table;
  std::string format_name = "table";
  TablePlan table = {};
  /// Empty if the file does not say.
  std::optional<Direction> direction = {};
  /// From a DIMACS problem line. Its vertices are the numbers from 1.
  std::uint32_t declared_vertices = 0;
  std::uint64_t declared_links = 0;
  /// For `LinkFormat::whole`: the network, whose vertices are all declared, and the vertex at which
  /// routes start. If that is given, no link leaves any other zone.
  Broadcast<Atlas> atlas = {};
  std::optional<VertexId> origin = {};
  /// For `LinkFormat::memory`.
  Broadcast<LinkTable> links = {};

  [[nodiscard]] bool is_dimacs() const {
    return format == LinkFormat::dimacs_arcs || format == LinkFormat::dimacs_edges;
  }

  [[nodiscard]] bool reads(Column column) const {
    return table.has(column) && table.columns[column].kind != CellKind::unread;
  }
};

inline constexpr std::string_view no_costs_notice =
    ": there is no cost column, so every link costs 1";

/// The direction that the file or the user gives, if either does. They may not disagree.
[[nodiscard]] std::optional<Direction> agreed_direction(const std::string& name,
                                                        std::optional<Direction> stated,
                                                        std::optional<Direction> asked);

/// Declared vertices take memory even if no link touches them, so their number has a limit.
void check_declared_vertices(const std::string& place, std::uint64_t vertices, std::uint64_t links);

/// `weight` is a heading, a position from 1, `hops`, or empty for the usual cost column.
[[nodiscard]] LinkSource plan_links(TextSource text, const std::string& weight,
                                    const TableOptions& options = {});

/// Gives a DIMACS file's layout, or nothing if `text` has no problem line.
[[nodiscard]] std::optional<LinkSource> plan_dimacs(const TextSource& text,
                                                    const std::string& weight);

/// What is wrong with a batch of a DIMACS file's rows, if anything.
[[nodiscard]] std::optional<std::string> check_dimacs_rows(const LinkSource& source,
                                                           const TableBatch& batch,
                                                           const IdEncoder& ids);

/// Throws unless a DIMACS file held the `links` that it declared.
void check_dimacs_count(const LinkSource& source, std::uint64_t links);

}  // namespace hibana::graph
