// TNTP: `<TAG> value` lines, `~` comments, then rows whose final `;` may be missing.
//
//     network    FROM TO CAPACITY LENGTH FREE_FLOW_TIME B POWER SPEED TOLL TYPE ;
//     trips      Origin FROM, then lines of    TO : VOLUME ;  TO : VOLUME ;

#include <cmath>
#include <map>

#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

class Metadata {
 public:
  struct Tag {
    Place place;
    std::string value;

    [[nodiscard]] std::uint64_t count() const { return place.count(value, "the count"); }
  };

  /// Says whether the line was a tag.
  bool take(const Line& line) {
    if (line.words.empty() || !line.words[0].starts_with('<')) return false;
    const std::size_t end = line.text.find('>');
    if (end == std::string_view::npos) line.fail("the tag has no closing \">\"");
    std::string_view value = line.text.substr(end + 1);
    value.remove_prefix(std::min(value.size(), value.find_first_not_of(" \t")));
    tags_[name_key(line.text.substr(0, end))] = {
        static_cast<const Place&>(line), std::string(value.substr(0, value.find_first_of(" \t")))};
    return true;
  }

  [[nodiscard]] const Tag* find(std::string_view name) const {
    const auto found = tags_.find(name_key(name));
    return found == tags_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const Tag& require(const std::string& name, const Place& place) const {
    if (find(name) == nullptr) place.fail("the tag <" + name + "> must come before the links");
    return *find(name);
  }

 private:
  std::map<std::string, Tag> tags_;
};

/// The first five columns are fixed. A comment with a word for each column names the others.
std::vector<std::string> column_names(const std::vector<std::string>& comment, std::size_t width) {
  std::vector<std::string> names = {"init_node",      "term_node", "capacity", "length",
                                    "free_flow_time", "b",         "power",    "speed",
                                    "toll",           "link_type"};
  names.resize(std::min(names.size(), width));
  if (comment.size() == width) {
    names.resize(5);
    names.insert(names.end(), comment.begin() + 5, comment.end());
  }
  return names;
}

}  // namespace

void read_tntp(NetworkFile& file) {
  file.format = "TNTP";
  file.direction = Direction::directed;
  AtlasDraft& draft = file.draft;
  Metadata metadata;
  std::vector<std::string> comment;
  std::uint64_t vertices = 0;
  std::optional<std::size_t> cost;
  const auto read = [&](const Line& line) {
    const Words words = line.words;
    if (words.empty() || (draft.from.empty() && metadata.take(line))) return;
    if (line.is_idle('~')) return comment.assign(words.begin() + 1, words.end());
    line.require_words(std::max(5UZ, cost.value_or(0) + 1), words.size(),
                       "FROM TO CAPACITY LENGTH FREE_FLOW_TIME and the other columns");
    if (draft.from.empty()) {
      vertices = metadata.require("NUMBER OF NODES", line).count();
      cost = file.cost_column(column_names(comment, words.size()), 4);
    }
    draft.from.push_back(line.vertex(words[0], 1, vertices));
    draft.to.push_back(line.vertex(words[1], 1, vertices));
    draft.capacities.push_back(line.amount(words[2], "capacity"));
    if (cost) draft.costs.push_back(line.number(words[*cost], "cost"));
  };
  for_each_line(file.text, read, ";", "~");
  const auto& links = metadata.require("NUMBER OF LINKS", file.place());
  links.place.expect(links.count(), draft.from.size(), "links");
  file.number_vertices(metadata.require("NUMBER OF NODES", file.place()).place, vertices);
  const auto* first_through = metadata.find("FIRST THRU NODE");
  const std::uint64_t zones_end = first_through == nullptr ? 1 : first_through->count();
  for (std::uint64_t id = 1; id <= vertices; ++id) draft.zones.push_back(id < zones_end ? 1 : 0);
}

void read_tntp_trips(DemandList& list) {
  Metadata metadata;
  std::optional<VertexId> origin;
  double total = 0;
  const auto read = [&](const Line& line) {
    if (line.is_idle('~') || metadata.take(line)) return;
    if (name_key(line.words[0]) == "origin") {
      line.require_words(2, 2, "Origin and a zone");
      origin = list.vertex(line, line.words[1]);
      return;
    }
    for (Words rest = line.words; !rest.empty(); rest = rest.subspan(3)) {
      if (!origin) line.fail("expected Origin and a zone, not " + excerpt(line.text));
      if (rest.size() < 3 || rest[1] != ":")
        line.fail("expected ZONE : VOLUME; at " + excerpt(rest[0]));
      list.demands.push_back({*origin, list.vertex(line, rest[0]), line.amount(rest[2], "volume")});
      total += list.demands.back().volume;
    }
  };
  for_each_line(list.text, read, ";", ":");
  // The total is all that can show a file to be cut off. Rounding explains a small difference.
  if (const auto* tag = metadata.find("TOTAL OD FLOW")) {
    const double declared = tag->place.amount(tag->value, "the total");
    if (std::abs(total - declared) <= 1e-4 * declared) return;
    list.notices.push_back(tag->place.str() + ": declares " + tag->value +
                           " trips, but they add up to " + std::to_string(total) +
                           "; the file may be cut off");
  }
}

}  // namespace hibana::graph
