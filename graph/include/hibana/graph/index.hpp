#pragma once

// A customisable contraction hierarchy, for many questions about one network.
//
//     const RouteIndex index = RouteIndex::build(load_atlas("roads.gr", {}, notices));
//     IndexQuery query(index);
//     const Cost cost = query.cost(index.atlas().require(1), index.atlas().require(264346));

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/graph/routes/alternatives.hpp"
#include "hibana/io/if_exists.hpp"
#include "hibana/serial/codec.hpp"

namespace hibana::graph {

struct IndexOptions {
  /// The most vertices that may lie on the border of a part, as the network is cut ever smaller.
  /// Time grows with its cube, so a network that needs more is an `InputError`.
  std::uint32_t most_width = 2000;
  /// 0 is one for each core. The index is the same for any number.
  int threads = 0;
};

struct OpenOptions {
  /// Without labels an index opens sooner and is smaller, but a query takes several times as long.
  bool labels = true;
};

struct IndexSummary {
  std::uint64_t shortcuts = 0;  ///< Pairs of joined vertices, those that links join included.
  std::uint32_t width = 0;      ///< See `IndexOptions::most_width`.
  std::uint32_t height = 0;     ///< The most vertices that one end of a query climbs through.
};

namespace cch {
struct IndexData;
}

/// A handle to read-only data, so it is cheap to copy, safe to share and may be broadcast. It gives
/// the answers that its atlas gives, except that a negative cycle anywhere is an `InputError`.
class RouteIndex {
 public:
  /// Closed links are taken in too, so that they can open later.
  [[nodiscard]] static RouteIndex build(Atlas atlas, const IndexOptions& options = {});

  /// An index of the same vertices and links at other costs or with other closures. It shares this
  /// one's hierarchy, and takes a small part of the time of `build`. A network that does not fit
  /// the hierarchy is an `InputError`.
  [[nodiscard]] RouteIndex customize(Atlas changed) const;

  /// Each throws an `InputError` that names a damaged file. The second reads only the network.
  [[nodiscard]] static RouteIndex open(const std::string& folder, const OpenOptions& options = {});
  [[nodiscard]] static Atlas open_atlas(const std::string& folder);
  [[nodiscard]] static bool is_in(const std::string& folder);

  /// Whole or not at all, into a folder that is absent or empty. Only an index is ever replaced.
  void save(const std::string& folder, IfExists if_exists = IfExists::refuse) const;
  /// Throws what `save` would, before any work is done.
  static void check_target(const std::string& folder, IfExists if_exists);

  [[nodiscard]] const Atlas& atlas() const;
  [[nodiscard]] IndexSummary summary() const;
  /// For the library's own use.
  [[nodiscard]] const cch::IndexData& data() const { return *data_; }

 private:
  friend struct Codec<RouteIndex>;
  explicit RouteIndex(cch::IndexData data);

  std::shared_ptr<const cch::IndexData> data_;
};

/// The working memory of queries. Keep one for each thread, and reuse it. A vertex that the atlas
/// lacks is an `InputError`.
class IndexQuery {
 public:
  explicit IndexQuery(RouteIndex index);
  IndexQuery(IndexQuery&&) noexcept;
  IndexQuery& operator=(IndexQuery&&) noexcept;
  ~IndexQuery();

  /// `unreachable` if there is no route.
  [[nodiscard]] Cost cost(VertexId start, VertexId end);
  /// The route that `cheapest_route` gives.
  [[nodiscard]] std::optional<AtlasRoute> route(VertexId start, VertexId end);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hibana::graph

template <>
struct hibana::Codec<hibana::graph::RouteIndex> {
  static void encode(Writer& out, const graph::RouteIndex& index);
  static graph::RouteIndex decode(Reader& in);
};
