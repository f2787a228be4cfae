// SNDlib, as text and as XML. Links are cables, and a cost or capacity of 0 means none is given.
//
//     NODES (    NAME ( LONGITUDE LATITUDE )                                              )
//     LINKS (    NAME ( FROM TO ) CAPACITY ITS_COST ROUTING_COST SETUP_COST ( MODULES )   )
//     DEMANDS (  NAME ( FROM TO ) UNIT VOLUME LONGEST_PATH                                )

#include <algorithm>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/readers.hpp"
#include "formats/whole/xml.hpp"

namespace hibana::graph {
namespace {

struct LinkFields {
  std::string_view name, from, to, capacity, routing_cost, setup_cost;
};

void add_link(AttributedGraph& graph, const Place& place, const LinkFields& link) {
  Attributes attributes = {{"name", std::string(link.name)},
                           {"capacity", std::string(link.capacity)}};
  for (const auto& [name, cost] :
       {std::pair("cost", link.routing_cost), std::pair("setup_cost", link.setup_cost)}) {
    if (!cost.empty() && place.number(cost, "cost").mantissa != 0)
      attributes.emplace_back(name, cost);
  }
  graph.add_link(place, link.from, link.to, std::move(attributes));
}

/// Calls `visit` with the section's name and each row inside it.
void for_each_row(const TextSource& text,
                  const std::function<void(const std::string&, const Line&)>& visit) {
  std::string section;
  Place opening;
  std::ptrdiff_t depth = 0;
  const auto read = [&](Line line) {
    line.words = line.words.first(
        static_cast<std::size_t>(std::ranges::find(line.words, "#") - line.words.begin()));
    if (line.is_idle('?')) return;
    if (depth == 0) {
      const bool opens = line.words.size() > 1 && line.words[1] == "(";
      line.require_words(2,
                         opens && line.words.back() == ")" ? 3
                         : opens                           ? 2
                                                           : 0,
                         "a section such as NODES (");
      section = line.words[0];
      opening = static_cast<const Place&>(line);
    } else if (depth == 1 && line.words[0] != ")") {
      visit(section, line);
    }
    depth += std::ranges::count(line.words, "(") - std::ranges::count(line.words, ")");
    if (depth < 0) line.fail("there is a \")\" too many");
  };
  for_each_line(text, read, "", "()#");
  if (depth > 0)
    opening.fail("the section " + excerpt(section) + " never ends; the file may be cut off");
}

/// For the rows that start `NAME ( ONE OTHER )`.
void require_shape(const Line& line, std::size_t words, std::string_view shape) {
  const bool paired = line.words.size() >= 5 && line.words[1] == "(" && line.words[4] == ")" &&
                      std::ranges::count(line.words, "(") == std::ranges::count(line.words, ")");
  line.require_words(words, paired ? line.words.size() : 0, shape);
}

}  // namespace

void read_sndlib(NetworkFile& file) {
  file.format = "SNDlib native";
  file.direction = Direction::undirected;
  AttributedGraph graph(file);
  for_each_row(file.text, [&](const std::string& section, const Line& line) {
    const Words words = line.words;
    if (section == "NODES" && words.size() == 1) {
      graph.add_vertex(line, words[0], {});
    } else if (section == "NODES") {
      require_shape(line, 5, "NAME ( LONGITUDE LATITUDE )");
      graph.add_vertex(line, words[0],
                       {{"x", std::string(words[2])}, {"y", std::string(words[3])}});
    } else if (section == "LINKS") {
      require_shape(line, 9, "NAME ( FROM TO ) and four numbers");
      add_link(graph, line, {words[0], words[2], words[3], words[5], words[7], words[8]});
    }
  });
  graph.finish(false);
}

void read_sndlib_demands(DemandList& list) {
  for_each_row(list.text, [&](const std::string& section, const Line& line) {
    if (section != "DEMANDS") return;
    require_shape(line, 7, "NAME ( FROM TO ) UNIT VOLUME");
    list.add(line, line.words[2], line.words[3], line.words[6]);
  });
}

void read_sndlib_xml(const XmlElement& root, NetworkFile& file) {
  file.format = "SNDlib XML";
  file.direction = Direction::undirected;
  AttributedGraph graph(file);
  const XmlElement& structure = root.child("networkStructure");
  const bool in_degrees = structure.child("nodes").attribute("coordinatesType") != "pixel";
  for (const XmlElement& node : structure.child("nodes").all("node")) {
    const XmlElement& at = node.child("coordinates");
    const Attributes position = {{"x", at.child("x").text}, {"y", at.child("y").text}};
    graph.add_vertex(node.place, node.attribute("id"), in_degrees ? position : Attributes{});
  }
  for (const XmlElement& link : structure.child("links").all("link")) {
    add_link(graph, link.place,
             {link.attribute("id"), link.child("source").text, link.child("target").text,
              link.child("preInstalledModule").child("capacity").text,
              link.child("routingCost").text, link.child("setupCost").text});
  }
  graph.finish(false);
}

void read_sndlib_xml_demands(DemandList& list) {
  const XmlElement root = parse_xml(list.text);
  for (const XmlElement& demand : root.child("demands").all("demand")) {
    list.add(demand.place, demand.child("source").text, demand.child("target").text,
             demand.child("demandValue").text);
  }
}

}  // namespace hibana::graph
