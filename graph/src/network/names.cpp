// What a network says of its vertices, links and direction when it is asked a question.

#include <ranges>

#include "atlas/suggestions.hpp"
#include "formats/link_source.hpp"
#include "formats/pair_counts.hpp"
#include "hibana/graph/network.hpp"
#include "hibana/io/spellings.hpp"

namespace hibana::graph {
namespace {

std::vector<std::pair<std::size_t, std::string>> own_names(
    const std::shared_ptr<const detail::LinkNames>& own, const std::vector<LinkId>& links) {
  std::vector<std::pair<std::size_t, std::string>> named;
  for (const auto [i, link] : std::views::enumerate(links)) {
    if (link >= own->first && link - own->first < own->names.size()) {
      named.emplace_back(i, own->names[link - own->first].str());
    }
  }
  return named;
}

}  // namespace

bool Network::names_links() const { return source_->reads(LinkSource::name); }

void Network::require_direction() const {
  if (facts_.direction_in_doubt) ask_for_direction(name_);
}

void Network::notice_direction() const {
  if (!facts_.direction_in_doubt) return;
  links_.context().publish(event::Notice{assumed_direction_notice(name_)});
}

Id Network::require_vertex(const Id& id) const {
  if (source_->format == LinkFormat::whole)
    return source_->atlas->name(source_->atlas->require(id));
  const auto is_vertex = [&](const Id& name) {
    return std::visit([&](const auto& graph) { return static_cast<bool>(graph.find(name)); },
                      graph_);
  };
  if (is_vertex(id)) return id;
  for (const std::string& other : other_spellings(id.str())) {
    if (is_vertex(other)) return other;
  }
  auto suggestions = std::visit(
      [&]<class E>(const Graph<None, E>& graph) {
        const auto in_shard = [](const SharedShard<E>& shard, const Id& asked) {
          return suggest(shard->topology.names.names, asked);
        };
        return graph.shards().flat_map(in_shard, id).collect();
      },
      graph_);
  throw InputError(name_ + ": " + describe_unknown("vertex", id, std::move(suggestions)));
}

std::vector<std::string> Network::name_links(const std::vector<LinkId>& links) const {
  std::vector<std::string> names;
  for (const LinkId link : links) names.push_back(std::to_string(link + 1));
  for (auto& [i, name] : links_.flat_map(fn<own_names>, links).collect()) {
    if (!name.empty()) names[i] = std::move(name);
  }
  return names;
}

}  // namespace hibana::graph
