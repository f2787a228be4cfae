#include "formats/network_file.hpp"

#include <algorithm>

#include "formats/link_lengths.hpp"
#include "formats/pair_counts.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::graph {
namespace {

Direction direction_of(NetworkFile& file) {
  const AtlasDraft& draft = file.draft;
  if (const auto stated = agreed_direction(draft.source, file.direction, file.options.direction)) {
    return *stated;
  }
  Pairs pairs;
  for (std::size_t link = 0; link < draft.from.size(); ++link) {
    if (draft.from[link] != draft.to[link])
      pairs.push_back(pair_of(draft.from[link], draft.to[link]));
  }
  if (!count_among(std::move(pairs)).look_directed()) {
    if (!file.options.assume_directed) ask_for_direction(draft.source);
    file.notices.push_back(assumed_direction_notice(draft.source));
  }
  return Direction::directed;
}

}  // namespace

std::optional<std::size_t> NetworkFile::cost_column(const std::vector<std::string>& columns,
                                                    std::optional<std::size_t> usual) {
  const std::string& weight = options.weight;
  cost_name = weight.empty() && usual ? columns[*usual] : weight;
  if (weight.empty()) return usual;
  if (weight == "hops") return std::nullopt;
  auto found = std::ranges::find(columns, weight);
  if (found == columns.end()) found = std::ranges::find(columns, name_key(weight), name_key);
  if (found != columns.end()) return found - columns.begin();
  if (weight == "km") return std::nullopt;
  constexpr std::size_t most_listed = 20;
  std::string choices;
  for (std::size_t i = 0; i < std::min(columns.size(), most_listed); ++i) {
    choices += excerpt(columns[i]) + ", ";
  }
  place().fail("the links have no " + excerpt(weight) + "; --weight takes " + choices +
               "hops or km");
}

bool NetworkFile::reads_sole_cost(bool present, const std::string& name) {
  return (present ? cost_column({name}, 0) : cost_column({}, std::nullopt)).has_value();
}

void NetworkFile::number_vertices(const Place& declaration, std::uint64_t count) {
  check_declared_vertices(declaration.str(), count, draft.from.size());
  for (std::int64_t id = 1; std::cmp_less_equal(id, count); ++id) {
    draft.ids.push_back(IdView::of_number(id));
  }
}

std::optional<TextSource> NetworkFile::sibling(std::string_view own_ending,
                                               std::string_view ending) const {
  std::string_view stem = text.files[0].name;
  if (stem.ends_with(".gz") || stem.ends_with(".zst")) stem = stem.substr(0, stem.rfind('.'));
  if (!stem.ends_with(own_ending)) return std::nullopt;
  stem.remove_suffix(own_ending.size());
  for (const char* packing : {"", ".gz", ".zst"}) {
    const std::string name = std::string(stem) + std::string(ending) + packing;
    if (is_file(name)) return plan_text(name, options.table.encoding);
  }
  return std::nullopt;
}

Atlas finish(NetworkFile file) {
  AtlasDraft& draft = file.draft;
  draft.source = file.text.name;
  if (draft.ids.empty()) throw InputError(draft.source + ": there are no links");
  draft.direction = direction_of(file);
  if (draft.costs.empty() && file.options.weight == "km") measure_links(draft);
  Atlas atlas = assemble(std::move(draft), file.notices);
  atlas.cost_name = file.cost_name.empty() ? file.options.weight : file.cost_name;
  return atlas;
}

}  // namespace hibana::graph
