// Node-link JSON, as NetworkX, D3 and TopoHub write it.
//
//     {"directed": false, "nodes": [{"id": 0}], "edges": [{"source": 0, "target": 0}],
//      "graph": {"demands": {"FROM": {"TO": VOLUME}}}}

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

using Json = nlohmann::json;

Json parse(const TextSource& source) {
  const std::string text = whole_text(source);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    const auto before = std::string_view(text).substr(
        0, syntax == nullptr ? 0 : std::min(syntax->byte, text.size()) - 1);
    const auto line = static_cast<std::uint64_t>(std::ranges::count(before, '\n')) + 1;
    // The message has an id in brackets before it, and may quote any amount of the file after it.
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find("] ") + 2, 200);
    Place{source.files[0].name, syntax == nullptr ? 0 : line}.fail(
        "bad JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  }
}

/// Null if there is none.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

/// Empty for null and for nested values. A flat list, which can be an id, stays JSON.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const bool flat =
      value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_primitive));
  return flat && !value.is_null() ? value.dump() : "";
}

/// A list gives its key once for each element.
Attributes attributes_of(const Json& object) {
  Attributes attributes;
  for (const auto& [key, value] : object.items()) {
    if (key == "source" || key == "target" || value.is_object()) continue;
    for (const Json& element : value) attributes.emplace_back(key, text_of(element));
  }
  return attributes;
}

}  // namespace

void read_node_link(NetworkFile& file) {
  file.format = "node-link JSON";
  const Json root = parse(file.text);
  const char* links = root.contains("edges") ? "edges" : "links";
  if (!member(root, "nodes").is_array() || !member(root, links).is_array()) {
    file.place().fail(R"(node-link JSON needs a list "nodes" and a list "edges" or "links")");
  }
  file.direction = file.options.direction.value_or(Direction::undirected);
  if (const Json& directed = member(root, "directed"); !directed.is_null()) {
    if (!directed.is_boolean()) file.place().fail(R"("directed" must be true or false)");
    file.direction = directed.get<bool>() ? Direction::directed : Direction::undirected;
  }
  AttributedGraph graph(file);
  Place place{file.place().file, 0, "nodes"};
  for (const Json& node : member(root, "nodes")) {
    if (!node.is_object()) place.fail("a node must be an object");
    Attributes attributes = attributes_of(node);
    if (const Json& at = member(node, "pos"); at.is_array() && at.size() == 2) {
      attributes.insert(attributes.end(), {{"x", text_of(at[0])}, {"y", text_of(at[1])}});
    }
    // D3 refers to nodes that have no id by position.
    graph.add_vertex(place, node.contains("id") ? text_of(node["id"]) : std::to_string(place.line),
                     attributes);
    ++place.line;
  }
  place = {place.file, 0, links};
  for (const Json& link : member(root, links)) {
    if (!link.is_object()) place.fail("a link must be an object");
    graph.add_link(place, text_of(member(link, "source")), text_of(member(link, "target")),
                   attributes_of(link));
    ++place.line;
  }
  graph.finish();
}

void read_node_link_demands(DemandList& list) {
  const Json root = parse(list.text);
  for (const auto& [from, volumes] : member(member(root, "graph"), "demands").items()) {
    const std::string where = list.text.files[0].name + ": demands from " + excerpt(from);
    if (!volumes.is_object()) Place{where}.fail("expected an object of destinations and volumes");
    for (const auto& [to, volume] : volumes.items()) list.add({where}, from, to, text_of(volume));
  }
}

}  // namespace hibana::graph
