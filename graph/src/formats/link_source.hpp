#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "hibana/io/table_reader.hpp"

namespace hibana::graph {

enum class LinkFormat : std::uint8_t { table, dimacs_arcs, dimacs_edges };

/// How to read a file of links. Every format is a table to the reader.
struct LinkSource {
  /// The columns of `table`.
  enum Column : std::uint8_t { start, end, cost, name, capacity, groups, relationship, tag };

  LinkFormat format = LinkFormat::table;
  TablePlan table;
  /// From a DIMACS problem line. Its vertices are the numbers from 1.
  std::uint32_t declared_vertices = 0;
  std::uint64_t declared_links = 0;

  [[nodiscard]] bool reads(Column column) const {
    return table.has(column) && table.columns[column].kind != CellKind::unread;
  }
};

/// `weight` is a heading, a position from 1, `hops`, or empty for the usual cost column.
[[nodiscard]] LinkSource plan_links(const std::string& path, const std::string& weight);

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
