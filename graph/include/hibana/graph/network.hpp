#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "hibana/graph/graph.hpp"
#include "hibana/graph/network/options.hpp"
#include "hibana/graph/network/results.hpp"
#include "hibana/graph/network/save.hpp"
#include "hibana/graph/pagerank.hpp"

namespace hibana {
class AtomicFolder;
}

namespace hibana::graph {

struct LinkSource;
struct LinkTable;

namespace detail {

/// The names of one partition's rows, if the file has a column of them.
struct LinkNames {
  LinkId first = 0;
  IdList names;
};

struct NetworkFacts {
  /// Integer edge values are costs times 10^`scale`. Doubles have no scale.
  std::optional<std::int32_t> scale = 0;
  std::uint8_t cost_type = 0;  ///< An index into `Network::AnyGraph`.
  bool direction_in_doubt = false;
};

}  // namespace detail

/// A graph read from a file, with its vertex ids, link names and exact costs. A cheap handle.
///
///     const Network roads = Network::load(context, "roads.csv", {.direction =
///     Direction::undirected}); std::println("{}", roads.route("Aachen", "Berlin").cost.str());
///
/// Each question is answered when it is asked. The datasets that come back have one element for
/// each partition, and are lazy only in putting the answer in order.
class Network {
 public:
  /// The edge values are none, for hops, or the narrowest type that holds the costs exactly.
  using AnyGraph = std::variant<Graph<None, None>, Graph<None, std::uint32_t>,
                                Graph<None, std::int64_t>, Graph<None, double>>;

  /// `load` publishes an `event::LoopStep` of this name when it has read the rows and starts
  /// building.
  static constexpr std::string_view rows_read = "read links";

  /// Reads a table or a DIMACS file in parallel, and any other format on the driver. Vertices are
  /// called by their labels if all have one of their own. Guesses are published as notices. Throws
  /// `InputError`, with file and line for a bad row or a negative cost.
  [[nodiscard]] static Network load(Context& context, const std::string& path,
                                    const NetworkOptions& options = {});

  /// The same for links in memory (`link_table.hpp`). The weight may only be `hops`.
  [[nodiscard]] static Network of(Context& context, const Broadcast<LinkTable>& links,
                                  const NetworkOptions& options = {});

  /// Writes a folder that stands for the file and its options wherever a path is taken, and loads
  /// far faster. It reads the file again, for the columns that a network does not hold. Only a
  /// saved network is ever replaced.
  void save(const std::string& folder, IfExists if_exists = IfExists::refuse) const;

  /// For vertex programs of your own: `std::visit([](const auto& graph) { ... }, network.graph())`.
  [[nodiscard]] const AnyGraph& graph() const { return graph_; }
  /// Integer edge values are the file's costs times ten to this power.
  [[nodiscard]] std::int32_t cost_scale() const { return facts_.scale.value_or(0); }

  /// False if links are called by their positions alone.
  [[nodiscard]] bool names_links() const;

  // These three throw `InputError` for an unknown vertex, or if the direction of rows is in doubt.
  [[nodiscard]] Dataset<Distances> distances(const Id& source) const;
  [[nodiscard]] NetworkRoute route(const Id& start, const Id& end) const;
  [[nodiscard]] Dataset<HopCounts> breadth_first(const Id& source) const;

  [[nodiscard]] Dataset<PageRanks> pagerank(const PageRankOptions& options = {}) const;
  /// Directions are ignored.
  [[nodiscard]] Dataset<ComponentNames> components() const;
  /// Publishes a notice if the rows were read as directed for want of a sign.
  void notice_direction() const;
  /// Throws `InputError` in that case.
  void require_direction() const;
  [[nodiscard]] bool direction_in_doubt() const { return facts_.direction_in_doubt; }

 private:
  using SharedNames = std::shared_ptr<const detail::LinkNames>;

  Network(std::shared_ptr<const LinkSource> source, NetworkOptions options,
          detail::NetworkFacts facts, AnyGraph graph, Dataset<SharedNames> links);

  [[nodiscard]] static Network build(Context& context, LinkSource source,
                                     const NetworkOptions& options);
  /// The graph that a saved network holds, if `path` is one and it was built as `options` ask.
  [[nodiscard]] static std::optional<Network> load_built(Context& context, const std::string& path,
                                                         const NetworkOptions& options);
  void fill(AtomicFolder& folder, const NetworkOptions& options) const;
  friend class NetworkDrawer;
  friend GraphSummary save_network(Context&, const std::string&, const std::string&,
                                   const NetworkOptions&, IfExists);

  /// The graph in which no route from `start` can pass through a zone.
  [[nodiscard]] AnyGraph graph_from(const Id& start) const;

  /// What the graph calls the vertex with this id or label.
  [[nodiscard]] Id require_vertex(const Id& id) const;
  [[nodiscard]] std::vector<std::string> name_links(const std::vector<LinkId>& links) const;

  std::string name_;
  std::shared_ptr<const LinkSource> source_;
  NetworkOptions options_;
  detail::NetworkFacts facts_;
  AnyGraph graph_;
  Dataset<SharedNames> links_;
};

}  // namespace hibana::graph
