#pragma once

// What the readers of whole files share. Each format has a file of its own in `whole/`.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lines.hpp"
#include "formats/link_source.hpp"
#include "hibana/graph/atlas/load.hpp"

namespace hibana::graph {

/// One reading of a file: what is asked, and what the reader has found.
struct NetworkFile {
  const TextSource& text;
  const AtlasOptions& options;
  Notices& notices;

  std::string format = {};
  std::string cost_name = {};
  AtlasDraft draft = {};
  /// Empty if the file does not say.
  std::optional<Direction> direction = {};

  [[nodiscard]] Place place() const { return {text.files[0].name}; }

  /// Which of a format's `columns` holds the cost: the one that `--weight` names, or else `usual`.
  /// None does for `hops` and `km`.
  [[nodiscard]] std::optional<std::size_t> cost_column(const std::vector<std::string>& columns,
                                                       std::optional<std::size_t> usual);
  /// The same for a format with at most one value to a link: whether that value is the cost.
  bool reads_sole_cost(bool present, const std::string& name);
  /// Once the file is read: false if every link is to cost 1.
  [[nodiscard]] bool has_costs() const { return !draft.costs.empty() || options.weight == "km"; }

  /// Once the links are read, makes the vertices the numbers from 1 to `count`.
  void number_vertices(const Place& declaration, std::uint64_t count);

  /// The file whose name is this one's with `ending` in place of `own_ending`, gzipped or not.
  [[nodiscard]] std::optional<TextSource> sibling(std::string_view own_ending,
                                                  std::string_view ending) const;
};

/// Reads all the rows of a table or a DIMACS file.
void read_rows(const LinkSource& source, NetworkFile& file);

/// Settles the direction and the costs of a file that has been read.
[[nodiscard]] Atlas finish(NetworkFile file);

}  // namespace hibana::graph
