// GraphML: `key` elements name the attributes and give their defaults, and `data` refers to them.

#include <algorithm>
#include <map>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/readers.hpp"
#include "formats/whole/xml.hpp"

namespace hibana::graph {
namespace {

/// Each default is copied to every element.
constexpr std::size_t most_defaults = 100;
constexpr std::size_t most_default_bytes = 4096;

class Keys {
 public:
  explicit Keys(const XmlElement& root) {
    std::size_t default_bytes = 0;
    for (const XmlElement& key : root.all("key")) {
      const std::string_view id = key.attribute("id");
      const std::string_view name =
          key.attribute("attr.name").empty() ? id : key.attribute("attr.name");
      names_[id] = name;
      if (const std::string& value = key.child("default").text; !value.empty()) {
        if (defaults_.size() == most_defaults)
          key.place.fail("the keys with defaults are past the limit of 100");
        if ((default_bytes += name.size() + value.size()) > most_default_bytes)
          key.place.fail("the keys' defaults are past the limit of 4,096 bytes");
        defaults_.push_back({key.attribute("for"), name, value});
      }
    }
  }

  [[nodiscard]] Attributes attributes_of(const XmlElement& element) const {
    Attributes attributes;
    for (const XmlElement& data : element.all("data")) {
      const auto name = names_.find(data.attribute("key"));
      if (name == names_.end())
        data.place.fail("no key has the id " + excerpt(data.attribute("key")));
      attributes.emplace_back(name->second, data.text);
    }
    for (const auto& [domain, name, value] : defaults_) {
      const bool applies = domain == element.name || domain == "all" || domain.empty();
      if (applies && !std::ranges::contains(attributes | std::views::keys, name)) {
        attributes.emplace_back(name, value);
      }
    }
    return attributes;
  }

 private:
  struct Default {
    std::string_view domain;
    std::string_view name;
    std::string_view value;
  };

  std::map<std::string_view, std::string_view> names_;
  std::vector<Default> defaults_;
};

Direction default_direction(const XmlElement& graph, const NetworkFile& file) {
  const std::string_view word = graph.attribute("edgedefault");
  if (word.empty()) return file.options.direction.value_or(Direction::undirected);
  if (word != "directed" && word != "undirected") {
    graph.place.fail("edgedefault is \"directed\" or \"undirected\", not " + excerpt(word));
  }
  return word == "directed" ? Direction::directed : Direction::undirected;
}

Direction edge_direction(const XmlElement& edge, Direction usual) {
  const std::string_view word = edge.attribute("directed");
  if (word.empty()) return usual;
  if (word == "true" || word == "1") return Direction::directed;
  if (word != "false" && word != "0") {
    edge.place.fail("directed is \"true\" or \"false\", not " + excerpt(word));
  }
  return Direction::undirected;
}

}  // namespace

void read_graphml(const XmlElement& root, NetworkFile& file) {
  file.format = "GraphML";
  if (std::ranges::distance(root.all("graph")) != 1)
    root.place.fail("the file needs exactly one graph");
  const XmlElement& content = root.child("graph");
  const Direction usual = default_direction(content, file);
  const Keys keys(root);
  AttributedGraph graph(file);
  for (const XmlElement& element : content.children) {
    if (element.name == "hyperedge" || !element.child("graph").name.empty()) {
      element.place.fail("hyperedges and nested graphs are not supported; flatten the graph");
    }
    if (element.name == "node") {
      graph.add_vertex(element.place, element.attribute("id"), keys.attributes_of(element));
    } else if (element.name == "edge") {
      const Direction direction = edge_direction(element, usual);
      if (std::exchange(file.direction, direction).value_or(direction) != direction) {
        element.place.fail(
            "directed and undirected edges are mixed; write each undirected one as two");
      }
      Attributes attributes = keys.attributes_of(element);
      if (!std::ranges::contains(attributes | std::views::keys, "id")) {
        attributes.emplace_back("id", element.attribute("id"));
      }
      graph.add_link(element.place, element.attribute("source"), element.attribute("target"),
                     std::move(attributes));
    }
  }
  file.direction = file.direction.value_or(usual);
  graph.finish();
}

}  // namespace hibana::graph
