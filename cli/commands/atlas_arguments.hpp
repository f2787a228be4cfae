#pragma once

#include <string>
#include <vector>

#include "argument.hpp"
#include "commands/network_arguments.hpp"
#include "hibana/graph/atlas/load.hpp"
#include "hibana/graph/drawing.hpp"
#include "invocation.hpp"

namespace hibana::cli {

/// What the route and traffic commands take: a network, how to read it, and what is down.
/// Name a vertex with `rows.id(atlas.name(vertex))` and a link with `atlas.link_name(link)`.
class AtlasArguments {
 public:
  /// GRAPH, then `own`, then `flags()`.
  std::vector<Argument> around(std::vector<Argument> own);
  /// --weight, --without, --directed and --undirected.
  std::vector<Argument> flags();

  [[nodiscard]] graph::AtlasOptions options() const;
  [[nodiscard]] const std::string& path() const { return network_.path(); }
  /// For a command that can also answer from a `Network`.
  [[nodiscard]] const NetworkArguments& network() const { return network_; }

  /// Reads GRAPH with `options()`.
  [[nodiscard]] graph::Atlas load(Invocation& invocation) const;

 private:
  NetworkArguments network_;
  std::vector<std::string> without_;
};

/// Counts `read(notices)` as `Phase::read`, shows its notices, and then begins `Phase::compute`.
auto read_with_notices(Invocation& invocation, auto read) {
  invocation.stopwatch().begin(Phase::read);
  graph::Notices notices;
  auto result = read(notices);
  for (std::string& notice : notices) invocation.notice(std::move(notice));
  invocation.stopwatch().begin(Phase::compute);
  return result;
}

[[nodiscard]] graph::Atlas load_atlas(Invocation& invocation, const std::string& path,
                                      graph::AtlasOptions options, const std::string& table = {});
[[nodiscard]] std::vector<graph::Demand> load_demands(Invocation& invocation,
                                                      const std::string& path,
                                                      const graph::Atlas& atlas);

/// Writes a table whose row `i` is `cells(rows, i)`, without holding all its text.
void write_table(Invocation& invocation, std::vector<Heading> columns, std::size_t count,
                 FunctionRef<void(RowWriter&, std::size_t)> cells);

/// Adds the atlas to the report, if there is one, with what `overlay()` gives.
void draw_atlas(Invocation& invocation, const graph::Atlas& atlas,
                FunctionRef<graph::Overlay()> overlay);

/// Writes a cost exactly, or `inf`.
void write_cost(RowWriter& rows, const graph::Atlas& atlas, graph::Cost cost);

}  // namespace hibana::cli
