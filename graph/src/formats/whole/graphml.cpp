// GraphML: `key` elements name the attributes and give their defaults, and `data` refers to them.
// yEd keeps labels inside its drawing, and groups as graphs inside nodes.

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

/// The first label in what yEd draws for a node or an edge.
std::string_view drawn_label(const XmlElement& drawing) {
  if (drawing.name == "NodeLabel" || drawing.name == "EdgeLabel") return drawing.text;
  for (const XmlElement& part : drawing.children) {
    if (const std::string_view label = drawn_label(part); !label.empty()) return label;
  }
  return {};
}

class Keys {
 public:
  explicit Keys(const XmlElement& root) {
    std::size_t default_bytes = 0;
    by_id_.reserve(root.children.size());
    for (const XmlElement& key : root.all("key")) {
      const std::string_view id = key.attribute("id");
      const std::string_view name =
          key.attribute("attr.name").empty() ? id : key.attribute("attr.name");
      const Key fresh{key.attribute("for"), name};
      if (const auto [known, is_new] = by_id_.try_emplace(id, fresh); !is_new) {
        const Key earlier = std::exchange(known->second, fresh);
        overruled_[{earlier.domain, id}] = earlier.name;
      }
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
      if (data.children.empty()) attributes.emplace_back(name_of(data, element.name), data.text);
    }
    for (const auto& [domain, name, value] : defaults_) {
      const bool applies = domain == element.name || domain == "all" || domain.empty();
      if (applies && !std::ranges::contains(attributes | std::views::keys, name)) {
        attributes.emplace_back(name, value);
      }
    }
    for (const XmlElement& data : element.all("data")) {
      if (const std::string_view label = drawn_label(data); !label.empty()) {
        attributes.emplace_back("label", label);
      }
    }
    return attributes;
  }

 private:
  struct Key {
    std::string_view domain;
    std::string_view name;
  };
  struct Default {
    std::string_view domain;
    std::string_view name;
    std::string_view value;
  };

  [[nodiscard]] std::string_view name_of(const XmlElement& data, std::string_view domain) const {
    const std::string_view id = data.attribute("key");
    if (by_id_.empty()) return id;  // Neo4j's exports may declare no keys at all.
    const auto key = by_id_.find(id);
    if (key == by_id_.end()) data.place.fail("no key has the id " + excerpt(id));
    if (key->second.domain == domain) return key->second.name;
    const auto earlier = overruled_.find({domain, id});
    return earlier == overruled_.end() ? key->second.name : earlier->second;
  }

  NameMap<Key> by_id_;
  /// Names by domain and id, where a later key has the id too, as one for nodes and one for edges
  /// may.
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> overruled_;
  std::vector<Default> defaults_;
};

/// "true" or "false", or else `outer` if the graph does not say.
std::string_view edges_directed(const XmlElement& graph, std::string_view outer) {
  const std::string_view word = graph.attribute("edgedefault");
  if (word.empty()) return outer;
  if (word != "directed" && word != "undirected") {
    graph.place.fail("edgedefault is \"directed\" or \"undirected\", not " + excerpt(word));
  }
  return word == "directed" ? "true" : "false";
}

/// The vertices and links of a nested graph become those of the whole.
void add_content(const XmlElement& content, std::string_view directed, const Keys& keys,
                 AttributedGraph& graph) {
  for (const XmlElement& element : content.children) {
    if (element.name == "hyperedge") {
      element.place.fail("hyperedges are not supported; write each as edges");
    } else if (element.name == "node") {
      graph.add_vertex(element.place, element.attribute("id"), keys.attributes_of(element));
    } else if (element.name == "edge") {
      Attributes attributes = keys.attributes_of(element);
      if (!std::ranges::contains(attributes | std::views::keys, "id")) {
        attributes.emplace_back("id", element.attribute("id"));
      }
      const std::string_view own = element.attribute("directed");
      graph.add_link(element.place, element.attribute("source"), element.attribute("target"),
                     std::move(attributes), own.empty() ? directed : own);
    }
    for (const XmlElement& nested : element.all("graph")) {
      add_content(nested, edges_directed(nested, directed), keys, graph);
    }
  }
}

}  // namespace

void read_graphml(const XmlElement& root, NetworkFile& file) {
  file.format = "GraphML";
  if (std::ranges::distance(root.all("graph")) != 1)
    root.place.fail("the file needs exactly one graph");
  const XmlElement& content = root.child("graph");
  const std::string_view directed = edges_directed(content, "");
  file.direction =
      directed.empty() ? file.options.direction : direction_if(content.place, directed);
  AttributedGraph graph(file);
  // Room that is never written takes no memory.
  graph.reserve(content.children.size(), content.children.size(), root.children.size());
  add_content(content, directed, Keys(root), graph);
  graph.finish();
}

}  // namespace hibana::graph
