#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/network_file.hpp"
#include "formats/whole/name_map.hpp"

namespace hibana::graph {

/// Names and values. A value is empty where the file leaves it out.
using Attributes = std::vector<std::pair<std::string_view, std::string>>;

/// The direction for a value of `directed`, such as `true` or `0`.
[[nodiscard]] Direction direction_if(const Place& place, std::string_view directed);

/// Collects vertices and links that have named attributes, in any order, and gives the attributes
/// the roles that the same headings have in a table.
class AttributedGraph {
 public:
  explicit AttributedGraph(NetworkFile& file) : file_(file) {}

  /// Makes room for about so many vertices, links and names of attributes.
  void reserve(std::size_t vertices, std::size_t links, std::size_t names);

  void add_vertex(const Place& place, std::string_view id, const Attributes& attributes);
  /// `directed` is what the link itself says, if anything, in place of the file's direction.
  void add_link(const Place& place, std::string_view from, std::string_view to,
                Attributes attributes, std::string_view directed = "");

  /// Fills the file's draft. If `guess_cost`, any attribute that is a number on most links could be
  /// the cost, which is an error unless one has a usual name.
  void finish(bool guess_cost = true);

 private:
  struct Vertex {
    Place place;  // Of its declaration, or until then of its first mention.
    bool declared = false;
    std::string label = {};
    Position position = {};
  };
  /// The links that have an attribute, ascending, with their values.
  using Column = std::vector<std::pair<LinkId, std::string>>;
  struct Attribute {
    std::string name;
    std::string key;  // Its `name_key`.
    Column values = {};
  };

  std::uint32_t mention(const Place& place, std::string_view id);
  [[nodiscard]] const Column* column(const std::vector<std::string>& names) const;
  [[nodiscard]] std::optional<std::size_t> usual_cost(bool guess) const;
  void take_direction();
  void take_vertices();
  void take_costs(bool guess);
  void take_names();

  NetworkFile& file_;
  IdEncoder ids_;
  Array<Vertex> vertices_;
  Array<Place> links_;
  std::deque<Attribute> attributes_;  // Of links, in the order in which they came up.
  NameMap<Attribute*> by_name_;
  /// The first link that gives each direction, and the first that gives none.
  std::map<std::optional<Direction>, LinkId> directions_;
};

}  // namespace hibana::graph
