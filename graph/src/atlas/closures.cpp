// Links, vertices and groups by name, and taking them down.

#include <algorithm>

#include "atlas/adjacency.hpp"
#include "atlas/suggestions.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::graph {
namespace {

bool is_named(const Atlas& atlas, LinkId link) {
  return !atlas.link_names.empty() && atlas.link_names[link] != IdView("");
}

std::vector<LinkId> links_called(const Atlas& atlas, std::string_view name) {
  const IdView wanted(name);
  std::vector<LinkId> links;
  for (LinkId link = 0; link < atlas.links.size(); ++link) {
    const IdView own = is_named(atlas, link) ? atlas.link_names[link] : IdView::of_number(link + 1);
    if (own == wanted) links.push_back(link);
  }
  return links;
}

/// What a name stands for, of each kind.
struct Meanings {
  std::vector<LinkId> links;
  bool vertex = false;
  const RiskGroup* group = nullptr;
  std::string name;

  [[nodiscard]] std::vector<std::string> kinds() const {
    std::vector<std::string> kinds;
    if (!links.empty()) kinds.emplace_back("link");
    if (vertex) kinds.emplace_back("vertex");
    if (group != nullptr) kinds.emplace_back("group");
    return kinds;
  }
};

/// An empty `kind` allows all.
Meanings look_up(const Atlas& atlas, std::string_view kind, const std::string& name) {
  Meanings found{.links = {}, .name = name};
  if (kind.empty() || kind == "link") found.links = links_called(atlas, name);
  if (kind.empty() || kind == "vertex")
    found.vertex = !atlas.vertices.matches(IdView(name)).empty();
  if (kind.empty() || kind == "group") {
    const auto group = std::ranges::find(atlas.groups, name, &RiskGroup::name);
    if (group != atlas.groups.end()) found.group = &*group;
  }
  return found;
}

[[noreturn]] void refuse_unknown(const Atlas& atlas, const std::string& name) {
  IdList groups;
  for (const RiskGroup& group : atlas.groups) groups.push_back(IdView(group.name));
  std::vector<Suggestion> near = suggest(groups, name);
  for (const IdList* names : {&atlas.link_names, &atlas.vertices.names, &atlas.vertices.aliases}) {
    near.append_range(suggest(*names, name));
  }
  throw InputError(atlas.source + ": " +
                   describe_unknown("link, vertex or group", name, std::move(near)));
}

Meanings only_meaning(const Atlas& atlas, const std::string& name) {
  Meanings found = look_up(atlas, "", name);
  if (const auto colon = name.find(':'); found.kinds().empty() && colon != std::string::npos) {
    found = look_up(atlas, name.substr(0, colon), name.substr(colon + 1));
  }
  const auto kinds = found.kinds();
  if (kinds.empty()) refuse_unknown(atlas, name);
  if (kinds.size() == 1) return found;
  std::string choices;
  for (const std::string& kind : kinds) {
    choices += (choices.empty() ? "" : " or ") + excerpt(kind + ":" + found.name);
  }
  throw InputError(atlas.source + ": " + excerpt(name) + " is ambiguous; write " + choices);
}

}  // namespace

std::string Atlas::link_name(LinkId link) const {
  return is_named(*this, link) ? link_names[link].str() : std::to_string(link + 1);
}

std::vector<LinkId> Atlas::require_links(std::string_view name) const {
  std::vector<LinkId> found = links_called(*this, name);
  if (!found.empty()) return found;
  throw InputError(source + ": " + describe_unknown("link", name, suggest(link_names, name)));
}

void Atlas::close(std::span<const std::string> names) {
  if (names.empty()) return;
  // All names are checked before anything changes.
  std::vector<LinkId> down;
  std::vector<VertexId> gone;
  for (const std::string& name : names) {
    const Meanings meaning = only_meaning(*this, name);
    down.append_range(meaning.group != nullptr ? meaning.group->links : meaning.links);
    if (meaning.vertex) gone.push_back(require(meaning.name));
  }
  for (const VertexId vertex : gone) closed_vertices[vertex] = 1;
  for (const LinkId link : down) {
    const ArcId arc = links[link].arc;
    closed_arcs[arc] = 1;
    if (arcs[arc].opposite != no_arc) closed_arcs[arcs[arc].opposite] = 1;
  }
  for (ArcId arc = 0; arc < arcs.size(); ++arc) {
    closed_arcs[arc] |= closed_vertices[arcs[arc].from] | closed_vertices[arcs[arc].to];
  }
  index_arcs(*this);
}

}  // namespace hibana::graph
