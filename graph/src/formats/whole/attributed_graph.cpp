#include "formats/whole/attributed_graph.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>

namespace hibana::graph {
namespace {

std::vector<std::string> usual_names(LinkSource::Column role) {
  return link_columns("")[role].names;
}

/// The value of the first of `keys` that is among the attributes.
std::string_view value_of(const Attributes& attributes,
                          std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    for (const auto& [name, value] : attributes) {
      if (!value.empty() && name_key(name) == key) return value;
    }
  }
  return {};
}

/// Whether the numbers of this attribute are known to be something other than costs.
bool is_never_cost(const std::string& key) {
  // Those of the Topology Zoo, Cytoscape, Gephi and D3 follow the general ones.
  constexpr std::array others = {"id",        "key",          "osmid",     "directed",
                                 "linkspeed", "linkspeedraw", "linklabel", "suid",
                                 "rootindex", "edgeid",       "index"};
  constexpr std::array roles = {LinkSource::name, LinkSource::capacity, LinkSource::groups,
                                LinkSource::relationship};
  return std::ranges::contains(others, key) || std::ranges::any_of(roles, [&](auto role) {
           return std::ranges::contains(usual_names(role), key);
         });
}

void require_short_names(const Place& place, const Attributes& attributes) {
  constexpr std::size_t longest = 1024;
  for (const std::string_view name : attributes | std::views::keys) {
    if (name.size() > longest) {
      place.fail(excerpt(name) + " is past the limit of 1,024 bytes for an attribute's name");
    }
  }
}

}  // namespace

Direction direction_if(const Place& place, std::string_view directed) {
  const std::string word = name_key(directed);
  if (word == "true" || directed == "1") return Direction::directed;
  if (word == "false" || directed == "0") return Direction::undirected;
  place.fail("directed is true or false, or 1 or 0, not " + excerpt(directed));
}

void AttributedGraph::reserve(std::size_t vertices, std::size_t links, std::size_t names) {
  vertices_.reserve(vertices);
  links_.reserve(links);
  by_name_.reserve(names);
}

std::uint32_t AttributedGraph::mention(const Place& place, std::string_view id) {
  if (id.empty()) place.fail("a vertex's id, or an end of a link, is missing");
  place.require_short(id);
  const std::uint32_t vertex = ids_.intern(IdView(id)) - IdEncoder::first_interned;
  if (vertex == vertices_.size()) vertices_.push_back({place});
  return vertex;
}

void AttributedGraph::add_vertex(const Place& place, std::string_view id,
                                 const Attributes& attributes) {
  require_short_names(place, attributes);
  Vertex& vertex = vertices_[mention(place, id)];
  if (vertex.declared) {
    place.fail("vertex " + excerpt(id) + " was declared already, at " + vertex.place.str());
  }
  vertex = {place, true, std::string(value_of(attributes, {"label", "name"}))};
  place.require_short(vertex.label);
  const auto x = parse_decimal(value_of(attributes, {"longitude", "lon", "lng", "x"}));
  const auto y = parse_decimal(value_of(attributes, {"latitude", "lat", "y"}));
  if (x && y) vertex.position = {x->to_double(), y->to_double()};
}

void AttributedGraph::add_link(const Place& place, std::string_view from, std::string_view to,
                               Attributes attributes, std::string_view directed) {
  require_short_names(place, attributes);
  const auto link = static_cast<LinkId>(links_.size());
  directions_.try_emplace(
      directed.empty() ? std::nullopt : std::optional(direction_if(place, directed)), link);
  file_.draft.from.push_back(mention(place, from));
  file_.draft.to.push_back(mention(place, to));
  for (auto& [name, value] : attributes) {
    auto known = by_name_.find(name);
    if (known == by_name_.end()) {
      Attribute& fresh = attributes_.emplace_back(std::string(name), name_key(name));
      known = by_name_.emplace(fresh.name, &fresh).first;
    }
    if (!value.empty()) known->second->values.emplace_back(link, std::move(value));
  }
  links_.push_back(place);
}

const AttributedGraph::Column* AttributedGraph::column(
    const std::vector<std::string>& names) const {
  for (const std::string& wanted : names) {
    for (const auto& [name, key, values] : attributes_) {
      if (key == wanted && !values.empty()) return &values;
    }
  }
  return nullptr;
}

std::optional<std::size_t> AttributedGraph::usual_cost(bool guess) const {
  const auto usual = usual_names(LinkSource::cost);
  const auto is_number = [](const auto& cell) { return parse_decimal(cell.second).has_value(); };
  std::vector<std::size_t> named;
  std::vector<std::size_t> numeric;
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    const auto& [name, key, values] = attributes_[i];
    if (std::ranges::contains(usual, key)) named.push_back(i);
    if (guess && std::cmp_greater(2 * std::ranges::count_if(values, is_number), links_.size()) &&
        !is_never_cost(key)) {
      numeric.push_back(i);
    }
  }
  if (named.size() == 1) return named[0];
  if (named.empty() && numeric.empty()) return std::nullopt;
  std::string choices;
  for (const std::size_t i : (named.empty() ? numeric : named) | std::views::take(20)) {
    choices += (choices.empty() ? "" : " or ") + excerpt(attributes_[i].name);
  }
  file_.place().fail(
      "the attribute " + choices +
      " could be the cost; choose it with --weight, or count links with --weight hops");
}

void AttributedGraph::take_costs(bool guess) {
  const auto names =
      attributes_ | std::views::transform(&Attribute::name) | std::ranges::to<std::vector>();
  const auto usual = file_.options.weight.empty() ? usual_cost(guess) : std::nullopt;
  const auto chosen = file_.cost_column(names, usual);
  if (!chosen) return;
  auto& costs = file_.draft.costs;
  for (const auto& [link, text] : attributes_[*chosen].values) {
    if (link < costs.size())
      links_[link].fail("the link has " + excerpt(names[*chosen]) + " twice");
    if (link > costs.size()) break;
    costs.push_back(links_[link].number(text, "cost"));
  }
  if (costs.size() == links_.size()) return;
  links_[costs.size()].fail("the link has no " + excerpt(names[*chosen]) +
                            "; fill it in, or count links with --weight hops");
}

void AttributedGraph::take_names() {
  const Column* names = column(usual_names(LinkSource::name));
  if (const Column* ids = column({"id"}); names == nullptr && ids != nullptr) {
    boost::unordered_flat_set<std::string_view> distinct(ids->size());
    for (const auto& [link, id] : *ids) distinct.insert(id);
    if (distinct.size() == links_.size()) names = ids;
  }
  if (names == nullptr) return;
  std::vector<std::string_view> by_link(links_.size(), "");
  for (const auto& [link, name] : *names) by_link[link] = name;
  for (const std::string_view name : by_link) file_.draft.link_names.push_back(IdView(name));
}

void AttributedGraph::take_direction() {
  const Direction usual = file_.direction.value_or(Direction::undirected);
  std::map<Direction, LinkId> firsts;
  for (const auto& [own, link] : directions_) {
    LinkId& first = firsts.try_emplace(own.value_or(usual), link).first->second;
    first = std::min(first, link);
  }
  if (firsts.size() > 1) {
    links_[std::ranges::max(firsts | std::views::values)].fail(
        "directed and undirected edges are mixed; write each undirected one as two");
  }
  file_.direction = firsts.empty() ? usual : firsts.begin()->first;
}

void AttributedGraph::take_vertices() {
  AtlasDraft& draft = file_.draft;
  draft.ids = ids_.take_interned();
  const bool labelled =
      std::ranges::any_of(vertices_, [](const Vertex& vertex) { return !vertex.label.empty(); });
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    const Vertex& vertex = vertices_[i];
    if (!vertex.declared) {
      vertex.place.fail("the link ends at " + excerpt(draft.ids[i].str()) +
                        ", which no vertex has as its id");
    }
    if (labelled) draft.labels.push_back(IdView(vertex.label));
    draft.positions.push_back(vertex.position);
  }
}

void AttributedGraph::finish(bool guess_cost) {
  take_direction();
  take_vertices();
  take_costs(guess_cost);
  take_names();
  AtlasDraft& draft = file_.draft;
  const Column* capacities = column({"capacity", "linkspeedraw"});
  if (capacities != nullptr && file_.options.capacities) {
    draft.capacities.assign(links_.size(), 0);
    for (const auto& [link, text] : *capacities) {
      if (name_key(text) == "nan") continue;  // How igraph and NetworkX write a missing number.
      draft.capacities[link] = links_[link].amount(text, "capacity");
    }
  }
  if (const Column* groups = column(usual_names(LinkSource::groups))) {
    for (const auto& [link, text] : *groups) draft.join_groups(link, text);
  }
}

}  // namespace hibana::graph
