#include "hibana/graph/atlas/vertex_names.hpp"

#include <algorithm>

#include "atlas/suggestions.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/spellings.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::graph {
namespace {

std::vector<VertexId> with_alias(const VertexNames& vertices, IdView alias) {
  if (!alias.is_number() && alias.text().empty()) return {};
  const auto found = std::ranges::equal_range(
      vertices.by_alias, alias, {}, [&](VertexId vertex) { return vertices.aliases[vertex]; });
  return {found.begin(), found.end()};
}

std::optional<VertexId> only(const std::vector<VertexId>& vertices) {
  return vertices.size() == 1 ? std::optional(vertices[0]) : std::nullopt;
}

std::vector<VertexId> spelled(const VertexNames& vertices, IdView name) {
  if (const auto vertex = vertices.names.find_sorted(name)) return {static_cast<VertexId>(*vertex)};
  return with_alias(vertices, name);
}

}  // namespace

std::vector<VertexId> VertexNames::matches(IdView name) const {
  std::vector<VertexId> found = spelled(*this, name);
  if (!found.empty() || name.is_number()) return found;
  for (const std::string& other : other_spellings(name.text()))
    found.append_range(spelled(*this, IdView(other)));
  return found;
}

std::optional<VertexId> VertexNames::find(IdView name) const {
  // Most large networks number their vertices with no gap.
  if (name.is_number() && !names.empty() && names[0].is_number()) {
    const auto guess = static_cast<std::uint64_t>(name.number() - names[0].number());
    if (guess < names.size() && names[guess] == name) return static_cast<VertexId>(guess);
  }
  return only(matches(name));
}

std::optional<VertexId> VertexNames::find_id(IdView id) const {
  if (named_by_label) return only(with_alias(*this, id));
  return names.find_sorted(id).transform([](std::size_t at) { return static_cast<VertexId>(at); });
}

std::string VertexNames::explain(const Id& name) const {
  std::vector<VertexId> candidates = matches(name.view());
  if (candidates.empty()) {
    auto suggestions = suggest(names, name);
    suggestions.append_range(suggest(aliases, name));
    return describe_unknown("vertex", name, std::move(suggestions));
  }
  constexpr std::size_t most_listed = 20;
  std::ranges::sort(candidates);
  std::string message = std::to_string(candidates.size()) + " vertices have the label " +
                        excerpt(name.str()) + "; use one of the ids ";
  for (std::size_t i = 0; i < std::min(candidates.size(), most_listed); ++i) {
    message += (i == 0 ? "" : ", ") + excerpt(names[candidates[i]].str());
  }
  return candidates.size() > most_listed ? message + ", ..." : message;
}

VertexId VertexNames::require(const Id& name, const std::string& place) const {
  if (const auto vertex = find(name.view())) return *vertex;
  throw InputError(place + ": " + explain(name));
}

}  // namespace hibana::graph
