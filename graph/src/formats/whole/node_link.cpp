// Node-link JSON, as NetworkX, D3, rustworkx, Graphology and TopoHub write it.
//
//     {"directed": false, "nodes": [{"id": 0}], "edges": [{"source": 0, "target": 0}],
//      "graph": {"demands": {"FROM": {"TO": VOLUME}}}}

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/json_text.hpp"
#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

using Json = nlohmann::json;

/// The first of `keys` that the object has, or null.
const Json& member(const Json& object, std::same_as<const char*> auto... keys) {
  static const Json none;
  for (const char* key : {keys...}) {
    if (const auto found = object.find(key); found != object.end()) return *found;
  }
  return none;
}

/// Empty for null and for nested values. A flat list, which can be an id, stays JSON.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const bool flat =
      value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_primitive));
  return flat && !value.is_null() ? value.dump() : "";
}

/// A list gives its key once for each element.
void add_members(const Json& object, Attributes& attributes) {
  if (!object.is_object()) return;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (key == "source" || key == "target" || key == "from" || key == "to") continue;
    if (value.is_array()) {
      for (const Json& element : value) attributes.emplace_back(key, text_of(element));
    } else if (!value.is_object()) {
      attributes.emplace_back(key, text_of(value));
    }
  }
}

Attributes attributes_of(const Json& element) {
  Attributes attributes;
  add_members(element, attributes);
  add_members(member(element, "data", "attributes", "properties", "metadata"), attributes);
  return attributes;
}

/// How the ends of links refer to nodes: by id, or as D3 allows, by name or by position.
class Ends {
 public:
  Ends(const Json& nodes, const Json& links)
      : nodes_(nodes),
        by_name_(!links.empty() && !parse_decimal(text_of(member(links[0], "source", "from")))),
        by_position_(std::ranges::all_of(nodes, [](const Json& node) {
          const Json& id = member(node, "id", "key");
          return id.is_string() && !parse_decimal(id.get_ref<const std::string&>());
        })) {}

  [[nodiscard]] std::string id_of(const Json& node, std::string position) const {
    if (node.contains("id") || node.contains("key")) return text_of(member(node, "id", "key"));
    return by_name_ && node.contains("name") ? text_of(node["name"]) : std::move(position);
  }

  [[nodiscard]] std::string id_at(const Json& end) const {
    // A layout that has run leaves whole nodes as ends.
    if (end.is_object()) return id_of(end, text_of(member(end, "index")));
    const bool position =
        by_position_ && end.is_number_unsigned() && end.get<std::size_t>() < nodes_.size();
    return position ? id_of(nodes_[end.get<std::size_t>()], "") : text_of(end);
  }

 private:
  const Json& nodes_;
  bool by_name_;
  bool by_position_;
};

Direction direction_of(const Json& root, const NetworkFile& file) {
  if (const Json& directed = member(root, "directed"); !directed.is_null()) {
    return direction_if(file.place(), text_of(directed));
  }
  // Graphology's edges are directed unless they, or the whole graph, say otherwise.
  if (const Json& type = member(member(root, "options"), "type"); type.is_string()) {
    return type == "undirected" ? Direction::undirected : Direction::directed;
  }
  return file.options.direction.value_or(Direction::undirected);
}

}  // namespace

void read_node_link(NetworkFile& file) {
  file.format = "node-link JSON";
  const Json root = parse_json(file.text);
  const char* links_key = root.contains("edges") ? "edges" : "links";
  const Json& nodes = member(root, "nodes");
  const Json& links = member(root, links_key);
  if (!nodes.is_array() || !links.is_array()) {
    file.place().fail(R"(node-link JSON needs a list "nodes" and a list "edges" or "links")");
  }
  file.direction = direction_of(root, file);
  const Ends ends(nodes, links);
  AttributedGraph graph(file);
  Place place{file.place().file, 0, "nodes"};
  for (const Json& node : nodes) {
    if (!node.is_object()) place.fail("a node must be an object");
    Attributes attributes = attributes_of(node);
    if (const Json& at = member(node, "pos"); at.is_array() && at.size() == 2) {
      attributes.insert(attributes.end(), {{"x", text_of(at[0])}, {"y", text_of(at[1])}});
    }
    graph.add_vertex(place, ends.id_of(node, std::to_string(place.line)), attributes);
    ++place.line;
  }
  place = {place.file, 0, links_key};
  for (const Json& link : links) {
    if (!link.is_object()) place.fail("a link must be an object");
    graph.add_link(
        place, ends.id_at(member(link, "source", "from")), ends.id_at(member(link, "target", "to")),
        attributes_of(link),
        member(link, "undirected") == true ? "false" : text_of(member(link, "directed")));
    ++place.line;
  }
  graph.finish();
}

void read_node_link_demands(DemandList& list) {
  const Json root = parse_json(list.text);
  for (const auto& [from, volumes] : member(member(root, "graph"), "demands").items()) {
    const std::string where = list.text.files[0].name + ": demands from " + excerpt(from);
    if (!volumes.is_object()) Place{where}.fail("expected an object of destinations and volumes");
    Place{where}.require_short(from);
    for (const auto& [to, volume] : volumes.items()) list.add({where}, from, to, text_of(volume));
  }
}

}  // namespace hibana::graph
