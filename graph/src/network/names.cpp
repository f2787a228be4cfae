// What a network says of its vertices, links and direction when it is asked a question.

#include <algorithm>
#include <cctype>
#include <ranges>

#include "hibana/graph/network.hpp"
#include "hibana/io/text_source.hpp"
#include "hibana/text.hpp"

namespace hibana::graph {
namespace {

constexpr std::string_view doubt =
    ": fewer than half of the rows have a reverse, so a row could be one direction or a cable";
constexpr std::size_t most_suggestions = 3;

/// How far an id is from the one that was asked for, and the id.
using Suggestion = std::pair<std::size_t, Id>;

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

void keep_nearest(std::vector<Suggestion>& suggestions) {
  std::ranges::sort(suggestions);
  suggestions.resize(std::min(suggestions.size(), most_suggestions));
}

/// How many typing slips lead from `wanted`, in lower case, to `name`, if few do. A near number is
/// no likelier to be the one meant, so a number only matches another spelling of itself.
std::optional<std::size_t> slips_between(const std::string& wanted, std::string_view name) {
  if (const auto number = parse_decimal(wanted)) {
    const auto other = parse_decimal(name);
    return other && other->str() == number->str() ? std::optional<std::size_t>(0) : std::nullopt;
  }
  const std::size_t most = std::min<std::size_t>(2, wanted.size() / 3);
  if (name.size() > wanted.size() + most || name.size() + most < wanted.size()) return std::nullopt;
  const std::size_t slips = edit_distance(wanted, lower_case(std::string(name)));
  return slips <= most ? std::optional(slips) : std::nullopt;
}

std::vector<Suggestion> suggest(const IdList& names, const Id& asked) {
  const std::string wanted = lower_case(asked.str());
  std::vector<Suggestion> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].is_number()) continue;
    if (const auto slips = slips_between(wanted, names[i].text())) {
      found.emplace_back(*slips, names[i]);
      keep_nearest(found);
    }
  }
  return found;
}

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

void Network::require_direction() const {
  if (!facts_.direction_in_doubt) return;
  throw InputError(name_ + std::string(doubt) + "; say which with --directed or --undirected");
}

void Network::notice_direction() const {
  if (!facts_.direction_in_doubt) return;
  links_.context().publish(
      event::Notice{name_ + std::string(doubt) + "; without --undirected it is read as directed"});
}

void Network::require_vertex(const Id& id) const {
  if (std::visit([&](const auto& graph) { return graph.find(id); }, graph_)) return;
  auto suggestions = std::visit(
      [&]<class E>(const Graph<None, E>& graph) {
        const auto in_shard = [](const SharedShard<E>& shard, const Id& asked) {
          return suggest(shard->topology.names.names, asked);
        };
        return graph.shards().flat_map(in_shard, id).collect();
      },
      graph_);
  keep_nearest(suggestions);
  std::string message = name_ + ": there is no vertex " + excerpt(id.str());
  for (const auto [i, suggestion] : std::views::enumerate(suggestions)) {
    message += (i == 0 ? "; did you mean " : " or ") + excerpt(suggestion.second.str());
  }
  throw InputError(message + (suggestions.empty() ? "" : "?"));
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
